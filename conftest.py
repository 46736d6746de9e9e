import os

# Kernels inherit this. A progress bar is a widget, which the stored pages do not have.
os.environ["BTSVM_PROGRESS"] = "off"
