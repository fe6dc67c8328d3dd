# The public names. Editors and type checkers read this file, and so does `__init__.py`.

from .baselines.itml import ITML as ITML
from .baselines.lmnn import LMNN as LMNN
from .bounds import stability_bound as stability_bound
from .datasets.catalogue import load_builtin as load_builtin
from .datasets.rules import dataset_from_points as dataset_from_points
from .datasets.rules import select_classes as select_classes
from .errors import SLLCError as SLLCError
from .errors import SLLCWarning as SLLCWarning
from .estimators.classifier import SLLCClassifier as SLLCClassifier
from .estimators.online import OnlineSLLC as OnlineSLLC
from .estimators.sllc import SLLC as SLLC
from .estimators.sparse_classifier import SparseSimilarityClassifier as SparseSimilarityClassifier
from .estimators.tuned import SLLCClassifierCV as SLLCClassifierCV
from .export.display import SLLCDisplay as SLLCDisplay
from .model.file import load_model as load_model
from .model.file import save_model as save_model
from .reading.options import ReadOptions as ReadOptions
from .reading.read import read_dataset as read_dataset
from .run.fit import fit_run as fit_run
from .run.settings import Settings as Settings

__version__: str
