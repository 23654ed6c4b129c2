import matplotlib.pyplot as plt
import pandas as pd

beds = pd.read_csv("data/seeds.csv", index_col="bed")
beds["share"] = beds.up / beds.sown
print(f"seedlings in all: {beds.up.sum()}")
plt.figure("beds", figsize=(2, 1)).add_axes((0, 0, 1, 1), frame_on=False, xticks=[], yticks=[]).bar(beds.index, beds.share)
