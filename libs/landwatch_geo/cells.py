"""The values in a layer's cells, in the spellings that people and spreadsheets use."""

import pandas as pd

from landwatch_geo.rows import Request, plain_name

YES = (
    "1 true t yes y allowed permitted buildable ja oui si sí sim wahr vrai verdadero "
    "نعم مسموح 예 네 가능 허용"
)
NO = (
    "0 false f no n forbidden prohibited notallowed notbuildable nonbuildable unbuildable "
    "nein nee nej non não falsch faux falso لا ممنوع 아니오 아니요 불가 불가능 금지"
)
ANSWERS = dict.fromkeys(YES.split(), True) | dict.fromkeys(NO.split(), False)
NO_VALUE = ("", "-", "–", "—", "?", "na", "n/a", "#n/a", "nan", "null", "<null>", "none", "unknown")


def texts(cells: pd.Series) -> pd.Series:
    """Missing where blank. A whole number has no `.0`, which a column with gaps would give it."""
    if cells.dtype.kind == "f" and (cells.dropna() % 1 == 0).all() and cells.abs().max() < 2**63:
        cells = cells.astype("Int64")
    text = cells.astype("string").str.replace("\0", "").str.strip()
    return text.mask(text == "")


def answers(cells: pd.Series, request: Request) -> pd.Series:
    """Yes, no or missing. Any other value is refused, since a guess here accuses someone."""
    text = _filled(cells)
    meaning = {
        value: ANSWERS.get(plain_name(value.removesuffix(".0").removesuffix(",0")))
        for value in text.dropna().unique()
        if not value.startswith("-")  # -1 is true to one program and unknown to another.
    }
    result = text.map(meaning).astype("boolean")
    _refuse(text[result.isna()], request, "is neither yes nor no. Write yes, no or nothing.")
    return result


def numbers(cells: pd.Series, request: Request) -> pd.Series:
    """Floats, from text with either decimal mark, grouped digits, and perhaps `m` or `°`."""
    if cells.dtype.kind in "iuf":
        return cells.astype(float)
    text = _filled(cells)
    try:
        return text.astype(float)
    except ValueError:
        bare = text.str.normalize("NFKC").str.replace("−", "-").str.replace("\u066b", ".")
    bare = bare.str.replace(r"(?i)[\s'’]|(m|metres?|meters?|°)$", "", regex=True)
    either = bare.str.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", na=False)
    commas = bare[bare.str.contains(",", na=False)]
    grouping = commas.str.fullmatch(r"[-+]?\d{1,3}((,\d{3})+\.\d*|(,\d{3}){2,})")
    if grouping.any():
        bare = bare.mask(
            either | grouping.reindex(bare.index, fill_value=False), bare.str.replace(",", "")
        )
    else:
        if either.sum() == len(commas):
            _refuse(
                text[either],
                request,
                "has a comma that could mark thousands or decimals. Write it without.",
            )
        grouped = bare.str.fullmatch(r"[-+]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?", na=False) & (
            len(commas) > 0
        )
        bare = bare.mask(grouped, bare.str.replace(".", "")).str.replace(",", ".")
    result = bare.map(_number, na_action="ignore").astype(float)
    _refuse(text[result.isna()], request, "is not a number. Write metres or decimal degrees.")
    return result


def _number(text: str) -> float | None:
    try:
        return float(text)
    except ValueError:
        return None


def _filled(cells: pd.Series) -> pd.Series:
    text = texts(cells)
    return text.mask(text.str.lower().isin(NO_VALUE))


def _refuse(cells: pd.Series, request: Request, complaint: str) -> None:
    for row, value in cells.dropna().head(1).items():
        raise request.error(f"has {value[:60]!r} in row {row} of {cells.name!r}, which {complaint}")
