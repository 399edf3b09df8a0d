//! The few words of languages that have no data file.

/// Scale words in everyday use that CLDR lacks, in the form of its rows.
pub(in crate::text) const SCALES: [&str; 6] = [
    "zh 十 百 千 仟",
    "ko 십 백",
    "sv tkr kkr mkr mnkr mdkr",
    "ru к тыщ тысячу тысячах миллионах",
    "id miliun milyar",
    "hi हजार करोड",
];

/// What follows the year, the month and the day in `2027年1月15日`.
pub(in crate::text) const DATE_UNITS: [[&str; 3]; 2] = [["年", "月", "日"], ["년", "월", "일"]];
