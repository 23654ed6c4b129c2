import matplotlib.pyplot as plt
import pandas as pd

heights = pd.DataFrame({"week": [1, 2], "cm": [12.5, 19.25]})
print("tallest", heights.cm.max())
plt.figure("growth")
plt.plot(heights.week, heights.cm)
