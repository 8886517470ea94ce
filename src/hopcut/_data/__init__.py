"""From what a user hands over to samples, labels and parts."""
