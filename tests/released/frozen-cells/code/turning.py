import matplotlib.pyplot as plt

weeks = {"turned": 9.25, "left": 15.75}
plt.bar(list(weeks), list(weeks.values()))
