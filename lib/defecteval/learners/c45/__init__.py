"""C4.5 for numeric metrics, behaving as Weka's J48 does with its default options."""
