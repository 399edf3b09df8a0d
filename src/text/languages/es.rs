use crate::text::language::Role::*;
use crate::text::language::{Language, Tag, counting, valued, words};

#[rustfmt::skip]
pub(super) const SPANISH: Language = Language {
    tag: Tag::of("es"),
    and_after_tens: true,
    ring_ordinals: true,
    units: &[
        ("percent", "porciento por_cien puntos_porcentuales"),
        ("second", "seg"),
        ("hour", "hs"),
        ("gram", "gr"),
        ("kilogram", "kilo kilos"),
    ],
    lines: &[
        counting(Cardinal, 0, 1, "cero uno? dos? tres? cuatro cinco seis siete ocho nueve diez once? doce? \
            trece catorce quince? dieciséis diecisiete dieciocho diecinueve veinte \
            veintiuno|veintiún|veintiuna veintidós veintitrés veinticuatro veinticinco veintiséis \
            veintisiete veintiocho veintinueve"),
        counting(Cardinal, 30, 10, "treinta cuarenta cincuenta sesenta setenta ochenta noventa cien|ciento"),
        counting(Cardinal, 200, 100, "doscientos|doscientas trescientos|trescientas \
            cuatrocientos|cuatrocientas quinientos|quinientas seiscientos|seiscientas \
            setecientos|setecientas ochocientos|ochocientas novecientos|novecientas"),
        counting(Ordinal, 1, 1, "primero|primera|primer? segundo|segunda tercero|tercera|tercer \
            cuarto|cuarta quinto|quinta sexto|sexta séptimo|séptima octavo|octava noveno|novena \
            décimo|décima"),
        valued(Article, 1, "un una"),
        words(Single, "un_solo una_sola"),
        words(Counted, "pieza unidad ejemplar"),
        valued(Halves, 1, "medio media"),
        words(AndAHalf, "y_medio y_media"),
        words(And, "y"),
        valued(Point, 1, "coma punto"),
        valued(Point, 2, "con"),
        words(Minus, "menos"),
        counting(Scale, 3, 3, "mil millón|millones millardo|millardos billón|billones"),
        words(ForeignScale, "mdp mdd mmdp trillón trillones"),
        words(Dozen, "docena docenas dz doz dozs"),
        words(Fraction, "tercios cuartos quintos décimos centésimos milésimos centésimo milésimo millonésimo \
            decenas cientos"),
        valued(Fraction, 1, "tercio cuarto"),
        words(Vague, "varios varias cuarto_de"),
        words(Roughly, "y_pico y_tantos y_cuarto"),
        words(OrdinalSuffix, "º ª er ro do to"),
        words(Heading, "opción fase paso"),
        words(BeforeYear, "en desde hasta año"),
        words(Percent, "por_ciento"),
        words(Cents, "céntimo céntimos centavo centavos"),
        words(Nationality, "americanos estadounidenses canadienses mexicanos argentinos chilenos colombianos"),
        words(Currency, "euro|euros=EUR dólar|dólares=dollar peso|pesos=peso libras_esterlinas=GBP"),
        words(To, "a? al? hasta"),
        words(Or, "o? u? ó?"),
        words(Between, "entre"),
        words(Hedge, "unos unas quizá quizás tal_vez"),
        words(Negation, "no? nunca ni en_vez_de en_lugar_de excepto \
            tampoco no_es no_son no_quiero no_queremos no_necesito no_necesitamos"),
        words(EndOfNegation, "sino pero más menos antes después solo y"),
        words(Idiom, "por_ciento al_menos lo_menos o_menos la_mañana buenas_tardes buenas_noches"),
        words(Function, "y o pero a al para por con si gracias"),
        words(Linking, "es son de del núm número"),
        words(Clause, "pero porque"),
        counting(Month, 1, 1, "enero|ene febrero|feb marzo|mar abril|abr mayo|may junio|jun julio|jul \
            agosto|ago? septiembre|setiembre|sep|sept|set? octubre|oct noviembre|nov diciembre|dic"),
        counting(Weekday, 0, 1, "lunes martes miércoles jueves viernes sábado domingo"),
        words(InDate, "de del del_año"),
        valued(BeforeDay, 1, "el? día?"),
        counting(DayOffset, -2, 1, "anteayer|antier|antes_de_ayer ayer|anoche \
            hoy|esta_mañana|esta_tarde|esta_noche mañana pasado_mañana"),
        counting(WeekOffset, -1, 1, "de_la_semana_pasada de_esta_semana \
            de_la_próxima_semana|de_la_semana_que_viene"),
        counting(MonthOffset, -1, 1, "del_mes_pasado de_este_mes del_próximo_mes|del_mes_que_viene"),
        counting(Which, -1, 1, "pasado este próximo|que_viene"),
        counting(Distance, -1, 2, "hace en|dentro_de"),
        words(Shift, "antes_de antes_del después_de después_del"),
        counting(Days, 1, 6, "día|días semana|semanas"),
        words(At, "las la"),
        words(OClock, "en_punto"),
        valued(OClock, 1, "h horas hs"),
        valued(Period, 1, "de_la_mañana por_la_mañana"),
        valued(Period, 0, "de_la_madrugada"),
        valued(Period, 11, "de_la_tarde por_la_tarde del_mediodía"),
        valued(Period, 18, "de_la_noche por_la_noche"),
        counting(NamedHour, 0, 12, "medianoche mediodía"),
        valued(BeforeHour, -15, "cuarto_para_las cuarto_para_la"),
        counting(AfterHour, 15, 15, "y_cuarto y_media"),
        valued(AfterHour, -15, "menos_cuarto"),
        counting(HourFirst, -1, 2, "menos y"),
        valued(MinutesFirst, -1, "para_las para_la"),
        words(Minutes, "minutos"),
        words(Abbreviation, "n nro"),
        words(BeforeCode, "moneda divisa"),
        words(In, "en"),
        words(Sum, "total totales subtotal suma"),
        valued(Sum, 1, "pagar"),
        words(Rounding, "redondeo redondeado redondeada ajuste"),
        words(Year, "año primavera verano otoño invierno"),
        words(BeforeZone, "hora_de hora_del horario_de"),
        words(SeasonalZone, "hora_peninsular hora_española hora_del_este hora_del_pacífico"),
        counting(Quarters, 1, 1, "un_cuarto_de|cuarto_de media|medio tres_cuartos_de"),
        words(PerUnit, "por al a_la cada"),
        words(Times, "vez veces"),
        words(Squared, "cuadrado cuadrados cuadrada cuadradas"),
    ],
    ..Language::PLAIN
};
