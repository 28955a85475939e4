"""The models survey: which releases load the files that other releases saved."""
