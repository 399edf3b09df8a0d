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

/// Chinese, Japanese and Korean words that say what the digits before them count: the 个 of `300个`.
pub(in crate::text) const COUNTERS: &str = "个個件本人名位次回张張枚台部只隻条條份冊册匹頭头辆輛杯瓶箱包袋盒套双雙对對\
    页頁篇首间間家座层層階岁歲歳才天晚泊秒周週项項块塊斤吨噸米克升支枝把片粒颗顆棵朵根段节節章句字封幅架艘栋棟扇盏盞碗盘盤罐桶卷场場趟遍种種类類组組批道门門口户戶款笔筆单單\
    足着軒室席通皿缶束錠곳벌켤채척통줄쪽회인つ개명권장번대마잔병살박층";

/// They change the number after them, or deny it: 负 is minus, 百分之 percent and 不 not.
pub(in crate::text) const BEFORE_NUMBER: &str = "负負零之第几幾数數不没沒别別非无無未";

/// They change the number before a counter: `3个半` is three and a half.
pub(in crate::text) const AFTER_COUNTER: &str = "半多";
