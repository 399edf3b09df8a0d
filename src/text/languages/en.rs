use crate::text::language::Role::*;
use crate::text::language::{Language, Tag, counting, valued, words};

#[rustfmt::skip]
pub(super) const ENGLISH: Language = Language {
    tag: Tag::of("en"),
    month_first: true,
    scales_in_names: true,
    twelve_hour: true,
    is_international: true,
    lines: &[
        counting(Cardinal, 0, 1, "zero|nought one two three four five six seven eight nine ten eleven twelve \
            thirteen fourteen fifteen sixteen seventeen eighteen nineteen"),
        counting(Cardinal, 20, 10, "twenty thirty forty fifty sixty seventy eighty ninety"),
        counting(Ordinal, 1, 1, "first second third fourth fifth sixth seventh eighth ninth tenth eleventh \
            twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth"),
        counting(Ordinal, 20, 10, "twentieth thirtieth fortieth fiftieth sixtieth seventieth eightieth \
            ninetieth"),
        words(Single, "a_single"),
        words(BeforePronoun, "no the this that any every which each another some other new good last next \
            first second same"),
        words(AfterPronoun, "of off another for that which who can should would might"),
        words(Counted, "piece unit copy"),
        valued(Halves, 1, "half_a a_half half one_half"),
        valued(Halves, 2, "a"),
        words(AndAHalf, "and_a_half"),
        words(And, "and"),
        valued(Point, 1, "point"),
        valued(Minus, 1, "neg"),
        words(Minus, "minus negative"),
        counting(Scale, 2, 1, "hundred thousand"),
        valued(Scale, 5, "lakh lakhs lac? lacs?"),
        valued(Scale, 7, "crore crores"),
        counting(Scale, 6, 3, "million|mn|mln billion|bn|bln trillion|tn?|trn|tln quadrillion"),
        counting(ShortScale, 3, 3, "k|grand m|mil|mill b|bil"),
        counting(MoneyScale, 5, 1, "l mm"),
        counting(MoneyScale, 3, 9, "g t"),
        words(ForeignScale, "thou thous mils mms bill trill zillion arab kharab mills crs lk"),
        words(ScaleNote, "thousands millions billions"),
        words(Dozen, "dozen dozens doz dz dozs"),
        words(Fraction, "halves thirds quarters fourths fifths sixths sevenths eighths ninths tenths \
            hundredths thousandths millionths hundredth thousandth millionth billionth hundreds thousands \
            billions"),
        valued(Fraction, 1, "half third quarter fourth fifth sixth seventh eighth ninth tenth"),
        words(Vague, "few several couple couple_of many some quarter quarter_of quarters_of third_of \
            thirds_of tenth_of half_of"),
        words(Roughly, "odd score something ish and_a_quarter and_a_third and_a_bit"),
        valued(Roughly, 1, "s"),
        words(OrdinalSuffix, "st nd rd th"),
        words(Heading, "option phase step stage version variant tier plan item position pos chapter section \
            figure"),
        valued(Heading, 1, "cw calendar_week"),
        words(BeforeYear, "in by until since from year early mid late spring summer autumn fall winter"),
        words(Percent, "percent per_cent pct"),
        words(Cents, "cent cents ct pence penny paise"),
        valued(Cents, 1, "p c"),
        words(Nationality, "american canadian aussie australian mexican singapore egyptian au nz hk ca sg mx"),
        words(Currency, "euro|euros|eur=EUR dollar|dollars|buck|bucks=dollar usd=USD pound|pounds=£ \
            sterling|pounds_sterling|quid|gbp=GBP yen|jpy=JPY rupee|rupees=Rs franc|francs|chf=CHF cad=CAD \
            aud=AUD pln=PLN inr=INR ringgit=MYR yuan|rmb=CNY"),
        words(Ledger, "cr dr db od c_r"),
        words(To, "to till through thru up_to"),
        words(Or, "or"),
        words(Between, "between"),
        words(Hedge, "maybe perhaps about around approx approximately even max possibly at_most"),
        words(Negation, "not never cannot neither nor no_longer no_need_for instead_of rather_than \
            other_than except anything_but don_t doesn_t didn_t isn_t aren_t wasn_t weren_t won_t can_t \
            wouldn_t shouldn_t couldn_t dont doesnt isnt \
            haven_t hasn_t hadn_t mustn_t needn_t didnt wont as_opposed_to in_place_of"),
        words(EndOfNegation, "but than exceed exceeding exceeds before after until till only just over under \
            above below including included because so and then please yet now"),
        words(Idiom, "good_morning good_afternoon good_evening good_night per_cent hundreds_of thousands_of \
            one_way plus_minus plus_or_minus"),
        words(Function, "and or but at for from to till until through in on with by so if as then please \
            instead thanks i we you it is was will would works sounds should that which when too also though \
            because around about after before near this next sharp okay ok ea pp pa pw pcm"),
        words(Linking, "is are was be of to no nr num number ref id"),
        words(Clause, "but because though if when"),
        counting(Month, 1, 1, "january|jan february|feb march|mar april|apr may june|jun july|jul august|aug \
            september|sep|sept october|oct november|nov december|dec"),
        words(Verb, "may"),
        counting(Weekday, 0, 1, "monday|mon? tuesday|tue?|tues wednesday|wed? thursday|thu?|thur|thurs \
            friday|fri? saturday|sat? sunday|sun?"),
        words(InDate, "of the day_of in of_the_year"),
        words(BeforeDay, "the on by until till from due before after"),
        words(BeforeMonth, "in during"),
        counting(DayOffset, -2, 1, "day_before_yesterday yesterday|last_night \
            today|tonight|this_morning|this_afternoon|this_evening tomorrow day_after_tomorrow"),
        counting(WeekOffset, -1, 1, "last_week|of_last_week this_week|of_this_week next_week|of_next_week"),
        counting(MonthOffset, -1, 1, "last_month|of_last_month this_month|of_this_month|of_the_month \
            next_month|of_next_month"),
        counting(Which, -1, 1, "last this|this_coming|coming next"),
        valued(Distance, 1, "in from_now from_today"),
        valued(Distance, -1, "ago"),
        words(Shift, "before after prior_to following"),
        counting(Days, 1, 6, "day|days week|weeks"),
        words(At, "at around by until till from"),
        words(OClock, "o_clock oclock"),
        valued(OClock, 1, "h hrs"),
        counting(Meridiem, 0, 12, "am|a_m pm|p_m"),
        valued(Period, 1, "morning in_the_morning this_morning"),
        valued(Period, 11, "afternoon in_the_afternoon this_afternoon noon midday"),
        valued(Period, 13, "evening in_the_evening this_evening"),
        valued(Period, 18, "night at_night in_the_night tonight midnight"),
        counting(NamedHour, 0, 12, "midnight noon|midday"),
        counting(BeforeHour, -15, 30, "quarter_to|quarter_of|quarter_till quarter_past|quarter_after"),
        valued(BeforeHour, 30, "half_past half"),
        counting(MinutesFirst, -1, 2, "to|before past|after"),
        words(Oh, "oh o"),
        words(Minutes, "minutes minute mins min"),
        words(ShortMeridiem, "p"),
        words(PartOfYear, "q h"),
        words(NoScale, "km min mm kr bin ma mi na ka nt tr cr mil mill"),
        words(Abbreviation, "art fax no nos num pos ref tel"),
        words(LikeCode, "all amd bam bob bsd cop cup gel mad mop pen php ron rub sos top try"),
        words(BeforeCode, "currency currency_code ccy cur curr"),
        words(In, "in"),
        words(Sum, "total totals subtotal subtotals sum sums tot ttl overall altogether"),
        words(Rounding, "rounding roundings rounded round roundoff rnd rndg rounding_off round_off adjustment \
            adjustments adjusted adjust adj"),
        words(Year, "year years yr spring summer autumn fall winter season semester christmas"),
        valued(Zone, 0, "utc gmt wet? greenwich_mean_time"),
        valued(Zone, 60, "cet bst west? wat? central_european_time british_summer_time"),
        valued(Zone, 120, "cest eet sast cat? central_european_summer_time"),
        valued(Zone, 180, "eest msk eat?"),
        valued(Zone, 240, "gst?"),
        valued(Zone, 300, "pkt"),
        valued(Zone, 330, "ist=IN"),
        valued(Zone, 420, "wib"),
        valued(Zone, 480, "awst hkt sgt cst=CN"),
        valued(Zone, 540, "jst kst"),
        valued(Zone, 570, "acst"),
        valued(Zone, 600, "aest"),
        valued(Zone, 630, "acdt"),
        valued(Zone, 660, "aedt"),
        valued(Zone, 720, "nzst"),
        valued(Zone, 780, "nzdt"),
        valued(Zone, -180, "adt brt"),
        valued(Zone, -240, "edt ast=US ast=CA eastern_daylight_time"),
        valued(Zone, -300, "est cdt eastern_standard_time central_daylight_time"),
        valued(Zone, -360, "mdt cst=US cst=CA cst=MX mountain_daylight_time central_standard_time"),
        valued(Zone, -420, "mst pdt mountain_standard_time pacific_daylight_time"),
        valued(Zone, -480, "pst akdt pacific_standard_time"),
        valued(Zone, -540, "akst"),
        valued(Zone, -600, "hst"),
        words(SeasonalZone, "et? ct? mt? pt? aet nzt eastern? central? mountain? pacific? atlantic?"),
        words(AfterZone, "time timezone"),
        words(OwnZone, "my our local"),
        words(Continent, "africa america asia atlantic australia europe pacific"),
    ],
    ..Language::PLAIN
};
