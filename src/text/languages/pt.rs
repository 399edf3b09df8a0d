use crate::text::language::Role::*;
use crate::text::language::{Language, Tag, counting, valued, words};

#[rustfmt::skip]
pub(super) const PORTUGUESE: Language = Language {
    tag: Tag::of("pt"),
    and_after_tens: true,
    lines: &[
        counting(Cardinal, 0, 1, "zero"),
        counting(Cardinal, 2, 1, "dois|duas três? quatro cinco seis sete oito nove dez? onze? doze? treze \
            catorze|quatorze quinze dezesseis|dezasseis dezessete|dezassete dezoito dezenove|dezanove"),
        counting(Cardinal, 20, 10, "vinte trinta quarenta cinquenta|cinqüenta sessenta setenta oitenta \
            noventa cem|cento"),
        counting(Cardinal, 200, 100, "duzentos|duzentas trezentos|trezentas quatrocentos|quatrocentas \
            quinhentos|quinhentas seiscentos|seiscentas setecentos|setecentas oitocentos|oitocentas \
            novecentos|novecentas"),
        counting(Ordinal, 1, 1, "primeiro|primeira segundo|segunda terceiro|terceira quarto|quarta \
            quinto|quinta sexto|sexta sétimo|sétima oitavo|oitava nono|nona décimo|décima"),
        valued(Article, 1, "um? uma"),
        words(Single, "um_único uma_única apenas_um apenas_uma"),
        words(Counted, "página"),
        valued(Halves, 1, "meio meia"),
        words(AndAHalf, "e_meio e_meia"),
        words(And, "e"),
        valued(Point, 1, "vírgula ponto"),
        valued(Point, 2, "com"),
        words(Minus, "menos"),
        counting(Scale, 3, 3, "mil milhão|milhões bilhão|bilhões trilhão|trilhões|bilião|biliões"),
        counting(ShortScale, 6, 3, "mi? bi? tri?"),
        words(Dozen, "dúzia dúzias dz"),
        words(Fraction, "terços quintos décimos centésimos milésimos centésimo milésimo milionésimo dezenas \
            centenas milhares"),
        valued(Fraction, 1, "terço"),
        words(Vague, "vários várias alguns quarto_de"),
        words(Roughly, "e_poucos e_tal"),
        words(OrdinalSuffix, "º ª o"),
        words(Heading, "opção fase passo"),
        words(BeforeYear, "em desde até ano"),
        words(Percent, "por_cento"),
        words(Cents, "centavo centavos cêntimo cêntimos"),
        words(Ledger, "c? d?"),
        words(Currency, "euro|euros=EUR real?|reais=BRL dólar|dólares=dollar"),
        words(To, "a? até"),
        words(Or, "ou"),
        words(Between, "entre"),
        words(Hedge, "uns umas talvez cerca_de"),
        words(Negation, "não nunca nem em_vez_de ao_invés_de exceto no_lugar_de"),
        words(EndOfNegation, "mas mais menos antes depois só apenas e"),
        words(Idiom, "por_cento pelo_menos ao_menos ou_menos boa_tarde boa_noite"),
        words(Function, "e ou mas a às para por com se"),
        words(Linking, "é são de nº número"),
        words(Clause, "mas porque"),
        counting(Month, 1, 1, "janeiro|jan fevereiro|fev março|mar abril|abr maio|mai junho|jun julho|jul \
            agosto|ago? setembro|set? outubro|out? novembro|nov dezembro|dez"),
        counting(Weekday, 0, 1, "segunda_feira terça_feira quarta_feira quinta_feira sexta_feira sábado \
            domingo"),
        words(InDate, "de do_ano"),
        valued(BeforeDay, 1, "dia?"),
        counting(DayOffset, -2, 1, "anteontem|antes_de_ontem ontem hoje amanhã depois_de_amanhã"),
        counting(WeekOffset, -1, 1, "da_semana_passada desta_semana da_próxima_semana|da_semana_que_vem"),
        counting(MonthOffset, -1, 1, "do_mês_passado deste_mês do_próximo_mês|do_mês_que_vem"),
        counting(Which, -1, 1, "passado|passada|último|última este|esta|neste|nesta próximo|próxima|que_vem"),
        counting(Distance, -1, 2, "há|atrás em|daqui_a|dentro_de"),
        words(Shift, "antes_de antes_do depois_de depois_do após"),
        counting(Days, 1, 6, "dia|dias semana|semanas"),
        words(At, "às? à das?"),
        words(OClock, "em_ponto"),
        valued(OClock, 1, "h hora horas"),
        valued(Period, 0, "da_madrugada"),
        valued(Period, 1, "da_manhã de_manhã"),
        valued(Period, 11, "da_tarde à_tarde"),
        valued(Period, 18, "da_noite à_noite"),
        counting(NamedHour, 0, 12, "meia_noite meio_dia"),
        counting(AfterHour, 15, 15, "e_um_quarto e_meia"),
        counting(HourFirst, -1, 2, "menos e"),
        valued(MinutesFirst, -1, "para_as"),
        words(Minutes, "minutos min"),
    ],
    ..Language::PLAIN
};
