use crate::text::language::Role::*;
use crate::text::language::{Language, Tag, counting, valued, words};

#[rustfmt::skip]
pub(super) const ITALIAN: Language = Language {
    tag: Tag::of("it"),
    compounds: true,
    ring_ordinals: true,
    lines: &[
        counting(Cardinal, 0, 1, "zero uno? due? tre? quattro cinque sei? sette otto? nove dieci undici \
            dodici tredici quattordici quindici sedici diciassette diciotto diciannove"),
        valued(Cardinal, 3, "tré?"),
        counting(Cardinal, 20, 10, "venti? trenta quaranta cinquanta sessanta settanta ottanta novanta"),
        counting(Cardinal, 21, 10, "ventuno|ventun trentuno|trentun quarantuno cinquantuno sessantuno \
            settantuno ottantuno novantuno"),
        counting(Cardinal, 28, 10, "ventotto trentotto quarantotto cinquantotto sessantotto settantotto \
            ottantotto novantotto"),
        counting(Cardinal, 108, 100, "centotto duecentotto trecentotto quattrocentotto cinquecentotto \
            seicentotto settecentotto ottocentotto novecentotto"),
        counting(Cardinal, 180, 100, "centottanta duecentottanta trecentottanta quattrocentottanta cinquecentottanta \
            seicentottanta settecentottanta ottocentottanta novecentottanta"),
        counting(Ordinal, 1, 1, "primo|prima secondo|seconda terzo|terza quarto|quarta quinto|quinta \
            sesto|sesta settimo|settima ottavo|ottava nono|nona decimo|decima"),
        valued(Article, 1, "un una"),
        words(Single, "un_solo una_sola"),
        words(Counted, "pezzo unità copia"),
        valued(Halves, 1, "mezzo mezza"),
        words(AndAHalf, "e_mezzo e_mezza"),
        words(And, "e"),
        valued(Point, 1, "virgola"),
        words(Minus, "meno"),
        counting(Scale, 2, 1, "cento mille|mila"),
        counting(Scale, 6, 3, "milione|milioni|mln miliardo|miliardi|mld|mrd bilione|bilioni"),
        words(Dozen, "dozzina dozzine"),
        words(Fraction, "terzi quarti quinti decimi millesimi decine centinaia migliaia"),
        valued(Fraction, 1, "terzo quarto"),
        words(Vague, "qualche alcuni quarto_di"),
        words(OrdinalSuffix, "º ª"),
        words(Heading, "opzione fase"),
        words(BeforeYear, "nel dal anno"),
        words(Percent, "per_cento percento"),
        words(Cents, "centesimo centesimi"),
        words(Currency, "euro=EUR dollaro|dollari=dollar sterlina|sterline=GBP franchi=CHF"),
        words(To, "a? al? alle? ai? fino_a"),
        words(Or, "o? oppure"),
        words(Between, "tra fra"),
        words(Hedge, "circa forse"),
        words(Negation, "non? né invece_di anziché tranne \
            al_posto_di invece_che non_sono non_voglio non_vogliamo non_servono"),
        words(EndOfNegation, "ma più meno prima dopo oltre solo e"),
        words(Idiom, "per_cento o_meno"),
        words(Function, "e o ma a al alle per con se grazie"),
        words(Linking, "è sono di nr numero"),
        words(Clause, "ma"),
        counting(Month, 1, 1, "gennaio|gen? febbraio|feb marzo|mar aprile|apr maggio|mag? giugno|giu \
            luglio|lug? agosto|ago? settembre|sett|set? ottobre|ott novembre|nov dicembre|dic"),
        counting(Weekday, 0, 1, "lunedì martedì mercoledì giovedì venerdì sabato domenica"),
        words(InDate, "di del"),
        valued(BeforeDay, 1, "il? dal? al?"),
        counting(DayOffset, -2, 1, "l_altro_ieri|altroieri|ieri_l_altro|altro_ieri ieri oggi|stasera|stamattina domani|domattina dopodomani|dopo_domani"),
        counting(WeekOffset, -1, 1, "della_settimana_scorsa di_questa_settimana \
            della_prossima_settimana|della_settimana_prossima"),
        counting(MonthOffset, -1, 1, "del_mese_scorso di_questo_mese del_mese_prossimo|del_prossimo_mese"),
        counting(Which, -1, 1, "scorso|scorsa questo|questa prossimo|prossima"),
        counting(Distance, -1, 2, "fa tra|fra"),
        words(Shift, "prima_del prima_di dopo"),
        counting(Days, 1, 6, "giorno|giorni settimana|settimane"),
        words(At, "alle dalle ore le? all"),
        words(OClock, "in_punto"),
        valued(Period, 1, "di_mattina del_mattino della_mattina"),
        valued(Period, 11, "di_pomeriggio del_pomeriggio"),
        valued(Period, 13, "di_sera della_sera stasera"),
        valued(Period, 18, "di_notte della_notte"),
        counting(NamedHour, 0, 12, "mezzanotte mezzogiorno"),
        valued(BeforeHour, -15, "quarto_alle"),
        counting(AfterHour, 15, 15, "e_un_quarto e_mezza|e_mezzo e_tre_quarti"),
        valued(AfterHour, -15, "meno_un_quarto"),
        counting(HourFirst, -1, 2, "meno e"),
        words(Minutes, "minuti"),
        words(Abbreviation, "n"),
        words(BeforeCode, "valuta divisa"),
        words(In, "in"),
        words(Sum, "totale totali subtotale somma complessivo"),
        words(Rounding, "arrotondamento arrotondamenti arrotondato arrotondata arrot"),
    ],
    ..Language::PLAIN
};
