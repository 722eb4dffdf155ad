"""The Anticipation-RNN of Hadjeres and Nielsen, the thesis's comparator. Takes are made by `writer`."""
