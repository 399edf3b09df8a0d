use crate::text::language::Role::*;
use crate::text::language::{Language, Tag, counting, valued, words};

#[rustfmt::skip]
pub(super) const GERMAN: Language = Language {
    tag: Tag::of("de"),
    units_first: true,
    compounds: true,
    lines: &[
        counting(Cardinal, 0, 1, "null? eins zwei|zwo drei vier fünf sechs sieben acht neun zehn elf zwölf \
            dreizehn vierzehn fünfzehn sechzehn siebzehn achtzehn neunzehn"),
        counting(Cardinal, 20, 10, "zwanzig dreißig vierzig fünfzig sechzig siebzig achtzig neunzig"),
        counting(Ordinal, 1, 1, "erste zweite|zwote dritte vierte fünfte sechste siebte|siebente achte neunte \
            zehnte elfte zwölfte dreizehnte vierzehnte fünfzehnte sechzehnte siebzehnte achtzehnte \
            neunzehnte").with_endings("n r s m"),
        counting(Ordinal, 20, 10, "zwanzigste dreißigste vierzigste fünfzigste sechzigste siebzigste \
            achtzigste neunzigste").with_endings("n r s m"),
        words(Article, "ein").with_endings("e en er es em"),
        words(Single, "nur_ein genau_ein").with_endings("e en er es em"),
        words(Single, "eine_einzige ein_einziges einen_einzigen ein_einziger einer_einzigen"),
        words(Counted, "stück exemplar"),
        valued(Halves, 1, "ein_halbes eine_halbe einer_halben halbe halbes"),
        valued(Halves, 3, "anderthalb eineinhalb"),
        words(AndAHalf, "einhalb und_ein_halb"),
        words(And, "und"),
        valued(Point, 1, "komma"),
        words(Minus, "minus"),
        counting(Scale, 2, 1, "hundert tausend|tsd"),
        counting(Scale, 6, 3, "million|millionen|mio milliarde|milliarden|mrd|mia? billionen|bio?"),
        valued(SingularScale, 12, "billion"),
        valued(ShortScale, 6, "mill"),
        words(ForeignScale, "teuro billiarde billiarden trillionen"),
        words(Dozen, "dutzend"),
        words(Fraction, "drittel viertel fünftel sechstel siebtel achtel neuntel zehntel hundertstel \
            tausendstel"),
        words(Roughly, "und_ein_viertel"),
        words(Vague, "paar mehrere einige viele etliche viertel dreiviertel drittel"),
        words(Suffix, "seitig tägig stündig wöchig monatig jährig köpfig teilig").with_endings("e en er es em"),
        words(Suffix, "mal"),
        words(OrdinalSuffix, "te ten ter tes ste sten"),
        words(BeforeOrdinal, "der die das den dem am im zum zur vom beim"),
        words(Heading, "option variante phase schritt stufe paket version position pos punkt kapitel"),
        valued(Heading, 1, "kw kalenderwoche"),
        words(BeforeYear, "in bis seit ab jahr ende anfang mitte quartal frühjahr sommer herbst winter"),
        words(Percent, "prozent"),
        words(Cents, "cent ct rappen"),
        words(Nationality, "kanadische australische"),
        words(Currency, "euro=EUR dollar=dollar pfund=£ franken|fr|sfr|schweizer_franken=CHF us_dollar=USD"),
        words(Ledger, "soll? haben? s? h?"),
        words(To, "bis"),
        words(Or, "oder bzw"),
        words(Between, "zwischen"),
        words(Hedge, "ca circa etwa vielleicht eventuell evtl max maximal höchstens zu zum am auch"),
        words(Negation, "nicht statt anstatt anstelle weder außer nie keinesfalls niemals keineswegs"),
        words(Negation, "kein").with_endings("e en er em"),
        words(EndOfNegation, "sondern aber als nur vor nach über unter und bitte"),
        words(Idiom, "außer_acht in_acht gib_acht gebt_acht geben_sie_acht acht_geben guten_morgen \
            guten_abend am_morgen jeden_morgen ein_paar"),
        words(Function, "und oder aber um bis ab für in an mit bitte ist wäre passt"),
        words(Linking, "ist sind beträgt lautet von auf nr nummer"),
        words(Clause, "aber weil wenn"),
        counting(Month, 1, 1, "januar|jänner|jan februar|feber|feb|febr märz|mär|mrz april|apr mai juni|jun \
            juli|jul august|aug september|sep|sept oktober|okt november|nov dezember|dez"),
        counting(Weekday, 0, 1, "montag|mo? dienstag|di? mittwoch|mi? donnerstag|do? freitag|fr? \
            samstag|sonnabend|sa? sonntag|so?"),
        words(InDate, "des_jahres im_jahr"),
        words(BeforeDay, "am zum vom den dem"),
        words(BeforeMonth, "im"),
        counting(DayOffset, -2, 1, "vorgestern gestern|gestern_morgen heute|heute_morgen morgen übermorgen"),
        counting(WeekOffset, -1, 1, "letzte_woche|letzter_woche|vorige_woche diese_woche|dieser_woche \
            nächste_woche|nächster_woche|kommende_woche|kommender_woche"),
        counting(MonthOffset, -1, 1, "letzten_monats dieses_monats|diesen_monats nächsten_monats"),
        counting(Which, -1, 1, "letzten|vergangenen diesen|diesem|kommenden nächsten|nächster"),
        counting(Distance, -1, 2, "vor in"),
        words(Shift, "vor nach"),
        counting(Days, 1, 6, "tag|tage|tagen woche|wochen"),
        words(At, "um gegen ab bis"),
        words(OClock, "uhr"),
        valued(OClock, 1, "h"),
        valued(Period, 1, "morgens früh vormittags vormittag am_morgen am_vormittag in_der_früh"),
        valued(Period, 11, "mittags mittag nachmittags nachmittag am_nachmittag"),
        valued(Period, 13, "abends abend am_abend"),
        valued(Period, 18, "nachts nacht in_der_nacht"),
        valued(NamedHour, 0, "mitternacht"),
        valued(BeforeHour, -45, "viertel"),
        counting(BeforeHour, -30, 15, "halb viertel_vor|dreiviertel|drei_viertel"),
        valued(BeforeHour, 15, "viertel_nach"),
        counting(MinutesFirst, -1, 2, "vor nach"),
        words(Minutes, "minuten minute min"),
        valued(Abbreviation, 1, "nr"),
        words(BeforeCode, "währung rechnungswährung währungscode"),
        words(In, "in"),
        words(Each, "à"),
        words(Sum, "summe summen gesamt insgesamt total gesamtsumme gesamtbetrag gesamtpreis zwischensumme \
            endsumme endbetrag rechnungssumme rechnungsbetrag nettosumme bruttosumme positionssumme \
            zwischentotal übertrag"),
        words(Rounding, "rundung rundungen gerundet abgerundet aufgerundet abrundung aufrundung \
            rundungsdifferenz rundungsbetrag rundungsausgleich"),
    ],
    ..Language::PLAIN
};
