"""Makes word-counts.csv from Tan Le's router-questions.csv.

Usage: python data/make_word_counts.py PATH/TO/router-questions.csv
"""

import csv
import hashlib
import re
import sys
from collections import Counter
from pathlib import Path

SHA256 = "d091cf77153b0b435e4bb67558581bc801d7cd11bd7026f1fcd67399ff159821"

if len(sys.argv) != 2:
    sys.exit(__doc__)
original = Path(sys.argv[1]).read_bytes()
if hashlib.sha256(original).hexdigest() != SHA256:
    sys.exit(f"{sys.argv[1]} is not the file that this blog used: its SHA-256 differs")

english = [row for row in csv.DictReader(original.decode().splitlines()) if row["lang"] == "en"]
with Path(__file__).with_name("word-counts.csv").open("w", encoding="utf-8", newline="") as file:
    table = csv.writer(file, lineterminator="\n")
    table.writerow(["question", "route", "word", "count"])
    for number, row in enumerate(english, 1):
        counts = Counter(re.findall("[a-z0-9]+", row["question"].lower()))
        table.writerows((number, row["route"], word, counts[word]) for word in sorted(counts))
