"""The ODE with several order parameters: one for each group of inputs that is followed apart.

`docs/order-parameters.md` derives it.
"""
