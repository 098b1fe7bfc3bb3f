"""Watch logistic regression learn cat / not cat."""
