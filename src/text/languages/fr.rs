use crate::text::language::Role::*;
use crate::text::language::{Language, Tag, counting, valued, words};

#[rustfmt::skip]
pub(super) const FRENCH: Language = Language {
    tag: Tag::of("fr"),
    and_after_tens: true,
    teens_after_tens: true,
    lines: &[
        counting(Cardinal, 0, 1, "zéro"),
        counting(Cardinal, 2, 1, "deux trois quatre cinq six sept? huit neuf? dix onze? douze treize \
            quatorze quinze seize? dix_sept dix_huit dix_neuf"),
        counting(Cardinal, 20, 10, "vingt trente quarante cinquante soixante septante \
            quatre_vingt|quatre_vingts|huitante|octante nonante"),
        counting(Ordinal, 1, 1, "premier?|première|unième deuxième troisième quatrième cinquième sixième \
            septième huitième neuvième dixième onzième douzième treizième quatorzième quinzième seizième"),
        counting(Ordinal, 20, 10, "vingtième trentième quarantième cinquantième soixantième"),
        valued(Article, 1, "un une"),
        words(Single, "un_seul une_seule"),
        words(Counted, "page"),
        valued(Halves, 1, "un_demi une_demi demi"),
        words(AndAHalf, "et_demi et_demie"),
        words(And, "et"),
        valued(Point, 1, "virgule"),
        words(Minus, "moins"),
        counting(Scale, 2, 1, "cent?|cents? mille"),
        counting(Scale, 6, 3, "million|millions milliard|milliards|md?|mds|mrd billions?"),
        valued(SingularScale, 12, "billion"),
        words(ForeignScale, "trillions billiard billiards"),
        words(Dozen, "douzaine douzaines"),
        words(Fraction, "tiers? quarts? cinquièmes dixièmes centièmes millièmes centième millième \
            millionième dizaine dizaines centaine centaines milliers"),
        valued(Fraction, 1, "quart? demi"),
        words(Roughly, "et_quart et_quelques"),
        words(Vague, "quelques plusieurs quart_de"),
        words(OrdinalSuffix, "er re ère e ème nd nde ième ier"),
        words(Heading, "option étape phase variante"),
        words(BeforeYear, "en depuis année fin début"),
        words(Percent, "pour_cent pourcent"),
        words(Cents, "centime centimes cts"),
        words(Nationality, "américain américains canadien canadiens australiens"),
        words(Currency, "euro|euros=EUR dollar|dollars=dollar livres_sterling=GBP franc|francs|francs_suisses=CHF \
            franc_cfa|francs_cfa=franc"),
        words(To, "à au jusqu_à jusqu_au"),
        words(Or, "ou voire"),
        words(Between, "entre"),
        words(Hedge, "environ peut_être même"),
        words(Negation, "pas non? jamais ni au_lieu_de au_lieu_du plutôt_que sauf à_la_place_de"),
        words(EndOfNegation, "mais plus moins avant après seulement et"),
        words(Idiom, "pour_cent au_moins du_moins ou_moins demain_en_huit"),
        words(Function, "et ou mais à au pour avec si merci"),
        words(Linking, "est sont de no numéro"),
        words(Clause, "mais"),
        counting(Month, 1, 1, "janvier|janv février|févr|fév mars avril|avr mai juin juillet|juil|juill août \
            septembre|sept octobre|oct novembre|nov décembre|déc"),
        counting(Weekday, 0, 1, "lundi mardi mercredi jeudi vendredi samedi dimanche"),
        valued(BeforeDay, 1, "le? du? au?"),
        counting(DayOffset, -2, 1, "avant_hier hier? aujourd_hui|ce_soir|ce_matin demain après_demain"),
        counting(WeekOffset, -1, 1, "de_la_semaine_dernière cette_semaine|de_cette_semaine \
            de_la_semaine_prochaine|la_semaine_prochaine"),
        counting(MonthOffset, -1, 1, "du_mois_dernier de_ce_mois du_mois_prochain"),
        counting(Which, -1, 1, "dernier ce prochain"),
        counting(Distance, -1, 2, "il_y_a dans"),
        words(Shift, "avant après"),
        counting(Days, 1, 6, "jour|jours semaine|semaines"),
        words(At, "à vers dès"),
        valued(OClock, 1, "h heure heures"),
        valued(Period, 1, "du_matin matin"),
        valued(Period, 11, "de_l_après_midi après_midi"),
        valued(Period, 13, "du_soir soir ce_soir"),
        counting(NamedHour, 0, 12, "minuit midi?"),
        valued(AfterHour, 45, "trois_quarts"),
        counting(AfterHour, 15, 15, "et_quart et_demie|et_demi"),
        valued(AfterHour, -15, "moins_le_quart moins_quart"),
        valued(HourFirst, -1, "moins"),
        words(Minutes, "minutes min"),
    ],
    ..Language::PLAIN
};
