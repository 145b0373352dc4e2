"""Reading whole data sets: a Rails database, the published QBT-Extended files, our own exports."""
