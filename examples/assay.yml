data: churn_panel.csv
contract:
  target: churned
  entity_id: customer_id
  prediction_time: month
  forbidden_after_prediction:
    - retention_calls
