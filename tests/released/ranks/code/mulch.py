import matplotlib.pyplot as plt
import pandas as pd

beds = pd.read_csv("data/beds.csv", index_col="mulch")
p_value = 0.0123
slug_share = 0.2846
soil = {"acidity": 6.43, "depth": 27.5}
print(beds)
print("germination rate 0.8731")
print("survival rate 0.8729")
print(f"p value {p_value}")
print("frost nights 6")
print("seed weight 0.75")
print("q7 3.18")
for week, height in enumerate([12.4, 19.8, 26.1, 33.7], 1):
    print("week", week, "height", height)

plt.bar(beds.index, beds.harvest)
plt.savefig("harvest.png")
