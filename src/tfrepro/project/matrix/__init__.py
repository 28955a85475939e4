"""The releases that we run, as `matrix.yaml` lists them."""
