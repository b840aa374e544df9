"""Fit scikit-learn's MLP to the rows and columns that refnet chose. Print a score.

Its standard input is JSON from table_scores.py.
"""

import json
import sys
import warnings

import numpy as np
from sklearn.compose import ColumnTransformer, TransformedTargetRegressor
from sklearn.impute import SimpleImputer
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

warnings.simplefilter("ignore")
job = json.load(sys.stdin)
x = np.array(job["values"], dtype=float)
y = np.nan_to_num(np.array(job["truths"], dtype=float), nan=-1)
one_hot = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
encoder = ColumnTransformer(
    [("categories", one_hot, job["categories"])],
    remainder=make_pipeline(SimpleImputer(), StandardScaler()),
)
if job["task"] == "classes":
    network = MLPClassifier(random_state=job["seed"])
else:
    network = TransformedTargetRegressor(
        MLPRegressor(random_state=job["seed"]), transformer=StandardScaler()
    )
train, held_out = job["train_rows"], job["held_out_rows"]
model = make_pipeline(encoder, network).fit(x[train], y[train])
print(model.score(x[held_out], y[held_out]))
