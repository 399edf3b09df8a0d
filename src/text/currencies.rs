//! The currencies of ISO 4217 that have been legal tender since 2020.

use std::sync::LazyLock;

use super::cldr::CURRENCIES;

pub(crate) struct CurrencyRow {
    pub code: &'static str,
    /// In English, for one and for many: "US dollar" and "US dollars".
    pub names: [String; 2],
    /// Every sign that some locale uses for it. Many currencies share `$` or `kr`.
    pub signs: Vec<&'static str>,
}

/// In the order of their codes.
pub(crate) fn currencies() -> &'static [CurrencyRow] {
    static ROWS: LazyLock<Vec<CurrencyRow>> =
        LazyLock::new(|| CURRENCIES.rows().filter_map(parse).collect());
    &ROWS
}

fn parse(row: &'static str) -> Option<CurrencyRow> {
    let mut cells = row.split('\t');
    let (code, one, many) = (cells.next()?, cells.next()?, cells.next()?);
    Some(CurrencyRow { code, names: [one.into(), many.into()], signs: cells.collect() })
}
