"""Do the job of `train` or `predict` with scikit-learn. Arguments: ACTION FILE"""

import pickle
import sys
import warnings

import numpy as np
from sklearn.model_selection import train_test_split
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

action, path = sys.argv[1:]
table = np.loadtxt(path, delimiter=",", skiprows=1)
if action == "train":
    warnings.simplefilter("ignore")
    x, held_x, y, held_y = train_test_split(table[:, :-1], table[:, -1], random_state=1)
    model = make_pipeline(StandardScaler(), MLPClassifier(random_state=1)).fit(x, y)
    print(model.score(held_x, held_y))
    with open(f"{path}.pickle", "wb") as file:
        pickle.dump(model, file)
else:
    with open(f"{path}.pickle", "rb") as file:
        answers = pickle.load(file).predict(table[:, :-1])
    np.savetxt(sys.stdout, np.column_stack([table, answers]), delimiter=",", fmt="%g")
