import pandas as pd

accuracy, p, rows, shift = 0.8452, 0.0123, 1_250_000, -0.1314
firings = pd.DataFrame({"cracks": [12, 31], "gloss": [0.7312, 0.6634]}, index=["slow", "fast"])
print("accuracy", accuracy)
print("width 0.42\nheight 0.42")
print("cooling", [3.25, 4.75])
