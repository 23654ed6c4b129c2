import pandas as pd

batch_size = 64
gap = {"ridge": -0.131, "lasso": 0.0861}
scores = pd.DataFrame({"model": ["ridge", "lasso"], "precision": [0.8123, 0.7741]})
print("Date: Fri, 25 Dec 2026")
print("false alarms: 7")
print("test positives: 30")
for depth, loss in ((4, 0.512), (8, 0.354)):
    print("depth", depth, "loss", loss)
print("first")
print("error 0.416")
print("second")
print("error 0.538")
