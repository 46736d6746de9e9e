"""The tables that ship with the package."""

from importlib.resources import files

import pandas as pd


def _load(name: str) -> tuple[pd.DataFrame, pd.Series]:
    with files("btsvm.datasets").joinpath(f"data/{name}.csv").open("rb") as file:
        table = pd.read_csv(file)
    return table.iloc[:, :-1], table.iloc[:, -1]


def load_glass() -> tuple[pd.DataFrame, pd.Series]:
    """214 glass fragments: refractive index, eight oxides, and which of six types each is.

    By B. German; UCI Machine Learning Repository, doi:10.24432/C5WW2P, CC BY 4.0.

    Examples
    --------
    >>> X, y = load_glass()
    >>> X.shape, y.nunique()
    ((214, 9), 6)
    """
    return _load("glass")


def load_ecoli() -> tuple[pd.DataFrame, pd.Series]:
    """336 proteins of E. coli: seven sequence scores, and at which of eight sites each lives.

    The sites are the cytoplasm (cp), the periplasm (pp), and kinds of inner (im, imU, imL, imS)
    and outer (om, omL) membrane. Two of them have only two rows.

    By Kenta Nakai; UCI Machine Learning Repository, doi:10.24432/C5388M, CC BY 4.0.
    """
    return _load("ecoli")


def load_car() -> tuple[pd.DataFrame, pd.Series]:
    """1,728 cars: six features, all of them categories, and one of four verdicts.

    By Marko Bohanec; UCI Machine Learning Repository, doi:10.24432/C5JP48, CC BY 4.0.
    """
    return _load("car")


def load_letter() -> tuple[pd.DataFrame, pd.Series]:
    """20,000 distorted capital letters: 16 pixel statistics, and which of the 26 each is.

    By David Slate; UCI Machine Learning Repository, doi:10.24432/C5ZP40, CC BY 4.0.
    """
    return _load("letter")


def load_vowel() -> tuple[pd.DataFrame, pd.Series]:
    """990 spoken vowels: who spoke, ten measures of the sound, and which of 11 vowels each is.

    Each of 15 speakers gave six rows for each vowel. The column "speaker" is for making folds, and
    is no feature. The labels are the source's codes, which mind capitals: "hid" is not "hId".

    By David Deterding, Mahesan Niranjan and Tony Robinson, with Peter Turney's speaker column;
    UCI Machine Learning Repository, doi:10.24432/C58P4S, CC BY 4.0.

    Examples
    --------
    >>> X, y = load_vowel()
    >>> X.shape, X["speaker"].nunique(), y.nunique()
    ((990, 11), 15, 11)
    """
    return _load("vowel")
