#!/usr/bin/env python3
"""Writes the tables in src/text/cldr/ from Unicode CLDR.

    npm install --prefix DIR cldr-core cldr-numbers-full cldr-dates-full cldr-units-full
    tools/cldr.py DIR/node_modules
"""

import json
import re
import shutil
import sys
import unicodedata
from collections import Counter, defaultdict
from decimal import Decimal
from fractions import Fraction
from math import prod
from pathlib import Path

OUT = Path(__file__).resolve().parent.parent / "src/text/cldr"
# A tag that spans regions has a convention only if this share of its speakers follow it.
AGREEMENT = 0.9
# A fixed day, so that newer data never drops a code that users have stored.
IN_USE_SINCE = "2020-01-01"
# For each dimension, the size of its base unit in CLDR's own, and the units that are read.
UNITS = {
    "concentr": (1, "percent permille"),
    "duration": (1, "nanosecond microsecond millisecond second minute hour day week fortnight month year decade century"),
    "length": (1, "nanometer micrometer millimeter centimeter decimeter meter kilometer inch foot yard mile nautical-mile"),
    "mass": (1, "microgram milligram gram kilogram tonne ounce pound stone ton"),
    "volume": (Fraction(1, 1000), "milliliter centiliter deciliter liter hectoliter cubic-centimeter cubic-meter teaspoon tablespoon "
               "cup fluid-ounce pint quart gallon fluid-ounce-imperial pint-imperial quart-imperial gallon-imperial"),
    "digital": (1, "bit kilobit megabit gigabit terabit byte kilobyte megabyte gigabyte terabyte petabyte"),
}
# Their short names are mostly other things: "st" counts pieces, and Italian "sec." is no century.
LONG_NAMES_ONLY = {"fortnight", "decade", "century", "nautical-mile", "stone", "cup"}
# Regions that spell a language's units in their own way.
SPELLINGS = {"en": ["en-001"], "de": ["de-CH"], "es": ["es-419"], "pt": ["pt-PT"]}


def load(path):
    return json.loads((MODULES / path).read_text(encoding="utf-8"))


def supplemental(name):
    return load(f"cldr-core/supplemental/{name}.json")["supplemental"]


def main_data(package, locale, name):
    return load(f"cldr-{package}-full/main/{locale}/{name}.json")["main"][locale]


def write(name, columns, lines):
    version = load("cldr-core/package.json")["version"]
    credit = f"# From Unicode CLDR {version}, (c) Unicode, Inc., under the Unicode License v3 (see LICENSE here)."
    head = [credit, f"# Written by tools/cldr.py. {columns}"]
    (OUT / name).write_text("\n".join(head + list(lines)) + "\n", encoding="utf-8")


def visible(text):
    """The text without direction marks, and with plain spaces."""
    return " ".join("".join(c for c in text if unicodedata.category(c) != "Cf").split())


def split(tag):
    """The language, script and region of a tag."""
    return re.match(r"([a-z]+)(?:-([A-Z][a-z]{3}))?(?:-([A-Z]{2}|\d{3}))?", tag).groups()


def conventions(locale):
    symbols = main_data("numbers", locale, "numbers")["numbers"]["symbols-numberSystem-latn"]
    calendar = main_data("dates", locale, "ca-gregorian")["dates"]["calendars"]["gregorian"]

    def fields(kind):
        pattern = calendar[kind]["short"]
        return re.sub(r"'[^']*'", "", pattern if isinstance(pattern, str) else pattern["_value"])

    # Where money or common use has another mark, as in fr-CH and en-ZA, the mark is open.
    marks = {mark for key, mark in symbols.items() if "decimal" in key.lower()}
    order = "".join(dict.fromkeys(re.findall("[dmy]", fields("dateFormats").lower())))
    return (
        marks.pop() if marks in ({"."}, {","}) else "-",
        "space" if any(mark.isspace() for key, mark in symbols.items() if "group" in key.lower()) else "-",
        order if order in ("dmy", "mdy", "ymd") else "-",
        "12" if re.search("[hK]", fields("timeFormats")) else "24",
    )


def agreed(weighted):
    """What nearly all of the (conventions, speakers) share. Otherwise, whatever assumes least."""
    row = []
    for column, doubt in enumerate(("-", "space", "-", "12")):
        votes = Counter()
        for values, speakers in weighted:
            votes[values[column]] += speakers
        value, count = votes.most_common(1)[0]
        row.append(value if count >= AGREEMENT * sum(votes.values()) else doubt)
    return tuple(row)


def within(area):
    parts = CONTAINMENT.get(area, {}).get("_contains", [])
    return {area}.union(*map(within, parts))


def locales():
    territories = supplemental("territoryInfo")["territoryInfo"]

    def speakers(language, region):
        info = territories.get(region, {})
        uses = info.get("languagePopulation", {}).items()
        official = (use for tag, use in uses if tag.split("_")[0] == language and "_officialStatus" in use)
        share = sum(float(use["_populationPercent"]) for use in official)
        return 1 + share * float(info.get("_population", 0)) / 100

    found = defaultdict(lambda: defaultdict(list))
    # A language's home region, such as de-DE, has no folder of its own.
    for tag in LOCALES + load("cldr-core/defaultContent.json")["defaultContent"]:
        folder = tag
        while folder and folder not in LOCALES:
            folder = folder.rpartition("-")[0]
        if folder:
            language, script, region = split(tag)
            found[language][region].append((script, conventions(folder)))

    rows = {}
    for language, regions in found.items():
        # en-US speaks for itself, whatever en-Dsrt-US does. sr-RS has only tags with a script.
        own = {
            region: dict(variants).get(None) or agreed([(row, 1) for _, row in variants])
            for region, variants in regions.items()
        }

        def across(area, fallback):
            countries = within(area) - CONTAINMENT.keys()
            weighted = [(row, speakers(language, region)) for region, row in own.items() if region in countries]
            return agreed(weighted) if weighted else fallback

        rows[language] = across("001", own[None])
        for region in filter(None, own):
            row = across(region, own[region])
            if row != rows[language]:
                rows[f"{language}-{region}"] = row
    # Older codes that are still sent, such as `iw` for `he`.
    for old, alias in supplemental("aliases")["metadata"]["alias"]["languageAlias"].items():
        if len(old) == 2 and alias["_replacement"] in rows:
            rows.setdefault(old, rows[alias["_replacement"]])
    return (" ".join((tag, *row)) for tag, row in sorted(rows.items()))


def tender(region, since):
    uses = (use for entry in CURRENCIES.get(region, []) for use in entry.items())
    return {code for code, use in uses if use.get("_tender") != "false" and use.get("_to", "9999") >= since}


def regions():
    # The European Union and Latin America are groupings, outside the tree of regions.
    for region in sorted(within("001") | {"EU", "419"}):
        codes = tender(region, "9999")
        yield f"{region} {codes.pop() if len(codes) == 1 else '-'}"


def scales():
    words = defaultdict(set)
    for locale in LOCALES:
        for key, formats in main_data("numbers", locale, "numbers")["numbers"].items():
            if key.startswith("decimalFormats-"):
                for length in ("long", "short"):
                    for pattern in formats.get(length, {}).get("decimalFormat", {}).values():
                        text = re.sub(r"[0;-]", " ", re.sub(r"['.]", "", visible(pattern)))
                        words[split(locale)[0]].update(text.lower().split())
    return (" ".join([language, *sorted(found)]) for language, found in sorted(words.items()) if found)


def currencies():
    signs = defaultdict(set)
    for locale in LOCALES:
        for code, entry in main_data("numbers", locale, "currencies")["numbers"]["currencies"].items():
            signs[code].update(visible(sign) for key, sign in entry.items() if key.startswith("symbol"))
    english = main_data("numbers", "en", "currencies")["numbers"]["currencies"]
    for code in sorted(set().union(*(tender(region, IN_USE_SINCE) for region in CURRENCIES))):
        names = (english[code].get(f"displayName-count-{n}", english[code]["displayName"]) for n in ("one", "other"))
        yield "\t".join([code, *names, *sorted(signs[code] - {code, ""})])


def unit_size(unit):
    """In CLDR's base unit, exactly. `None` for a month or a year, which have no size in seconds."""
    data = supplemental("units")

    def evaluate(formula):
        top, _, bottom = formula.replace(" ", "").partition("/")
        constants = data["unitConstants"]
        term = lambda name: evaluate(constants[name]["_value"]) if name in constants else Fraction(name)
        return prod(map(term, top.split("*"))) / prod(map(term, (bottom or "1").split("*")))

    if unit in data["convertUnits"]:
        entry = data["convertUnits"][unit]
        return None if entry["_baseUnit"] == "year" else evaluate(entry.get("_factor", "1"))
    if unit.startswith("cubic-"):
        return unit_size(unit.removeprefix("cubic-")) ** 3
    prefix, entry = next(item for item in data["unitPrefixes"].items() if unit.startswith(item[0]))
    return unit_size(unit.removeprefix(prefix)) * Fraction(10) ** int(entry["_power10"])


def units():
    for dimension, (base, names) in UNITS.items():
        for unit in names.split():
            size = unit_size(unit) and unit_size(unit) / base
            decimal = size and Decimal(size.numerator) / size.denominator
            assert decimal == size, f"{unit} has no exact decimal size"
            yield f"{unit} {dimension} {f'{decimal:f}' if size else '-'}"


def unit_names():
    """The long and short names in each language that has a data file. Narrow ones, such as m for month, say too little."""
    files = (OUT.parent / "languages").glob("*.rs")
    for language in sorted(path.stem for path in files if path.stem in LOCALES):
        for dimension, (_, names) in UNITS.items():
            for unit in names.split():
                # Outside America, CLDR calls the imperial gallon "gallon". Here the source's region decides that.
                is_regional = dimension == "volume" and "liter" not in unit and "meter" not in unit
                # A Pfund, a livre or a libra may be 500 grams.
                is_local_pound = unit == "pound" and language != "en"
                lengths = ["long"] if unit in LONG_NAMES_ONLY else ["short"] if is_local_pound else ["long", "short"]
                found = set()
                for locale in [language, *([] if is_regional else SPELLINGS.get(language, []))]:
                    widths = main_data("units", locale, "units")["units"]
                    for width in lengths:
                        patterns = widths[width].get(f"{dimension}-{unit}", {}).items()
                        found.update(visible(text[3:]) for key, text in patterns if "count-" in key and text.startswith("{0}"))
                yield "\t".join([language, unit, *sorted(found - {""})])


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    MODULES = Path(sys.argv[1])
    LOCALES = sorted(path.name for path in (MODULES / "cldr-numbers-full/main").iterdir() if path.name != "und")
    CONTAINMENT = supplemental("territoryContainment")["territoryContainment"]
    CURRENCIES = supplemental("currencyData")["currencyData"]["region"]
    shutil.copy(MODULES / "cldr-core/LICENSE", OUT / "LICENSE")
    write("locales.txt", "Tag, decimal mark, grouping by space, date order, clock. A dash: open, or no.", locales())
    write("regions.txt", "Region, currency. A dash: none or several.", regions())
    write("scripts.txt", "Script.", sorted(load("cldr-core/scriptMetadata.json")["scriptMetadata"].keys() | {"Hans", "Hant"}))
    write("scales.txt", "Language, then the words of its compact numbers.", scales())
    write("currencies.txt", "Code, name of one, name of many, then signs. Tabs separate them.", currencies())
    write("units.txt", "Unit, dimension, size in the dimension's base unit. A dash: no fixed size.", units())
    write("unit_names.txt", "Language, unit, then its names. Tabs separate them.", unit_names())
