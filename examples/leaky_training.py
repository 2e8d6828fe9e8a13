"""A churn model with three leaks, for `assay code` to find. It is read, never run."""

import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

customers = pd.read_csv("customers.csv")
customers["plan_churn"] = customers.groupby("plan")["churned"].transform("mean")
customers["next_spend"] = customers.groupby("customer_id")["spend"].shift(-1)

X = StandardScaler().fit_transform(customers[["plan_churn", "next_spend", "tenure"]])
X_train, X_test, y_train, y_test = train_test_split(X, customers["churned"], random_state=0)

model = LogisticRegression().fit(X_train, y_train)
print("AUC", roc_auc_score(y_test, model.predict_proba(X_test)[:, 1]))
