"""The numbers of an audit of predictions. Nothing here imports numba, matplotlib or papermill."""
