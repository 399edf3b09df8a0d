//! An invoice, and what makes it right: first its arithmetic, and its labels where that says nothing.
//!
//! Copy this file. It needs anteroom with the feature `rust_decimal`, serde, schemars and rust_decimal.

use anteroom::evidence::FlagCode::{self, Ambiguous, Differs, NotStated, Omitted, OneOfSeveral};
use anteroom::types::{Currency, Date, Iban, Text};
use anteroom::{Contract, Findings, Found, Labelled, Table, label};
use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// An invoice or a credit note. Amounts are in major units, with the signs that the page shows.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Invoice {
    /// This document's own number, whole.
    pub number: Labelled<Text<1, 80>, Number>,
    /// The day on which it was issued.
    pub date: Labelled<Date, Issued>,
    /// The last day for payment. Null unless the page gives a date.
    pub due: Option<Labelled<Date, Due>>,
    pub seller: Option<Found<Text<1, 200>>>,
    /// The account to pay into.
    pub iban: Option<Found<Iban>>,
    pub currency: Found<Currency>,
    /// Every item, in the page's order. Discounts and charges on the whole invoice are no items.
    pub lines: Table<Line>,
    /// The sum of the lines, if the page prints it.
    pub subtotal: Option<Found<Decimal>>,
    /// The total without tax, after discounts and charges.
    pub net: Option<Labelled<Decimal, Net>>,
    /// All tax together, if the page prints it.
    pub tax: Option<Labelled<Decimal, Tax>>,
    /// The total with tax, before any prepayment.
    pub total: Labelled<Decimal, Total>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Line {
    /// The item's name, exactly as it is printed.
    pub description: Found<Text<1, 1000>>,
    pub quantity: Option<Labelled<Decimal, Quantity>>,
    pub unit_price: Option<Labelled<Decimal, Price>>,
    pub amount: Found<Decimal>,
}

impl Contract for Invoice {
    const NAME: &str = "invoice";
    const VERSION: u32 = 3;
    type Context = ();

    /// These flag and do not block, since the supplier may be the one who miscounted.
    fn rules(&self, (): &(), findings: &mut Findings) {
        let sum =
            self.lines.iter().fold(Decimal::ZERO, |sum, line| sum.saturating_add(*line.amount));
        let is_summed = self.check_sum(sum, findings);
        let adds_up = self.check_totals(sum, findings);
        if is_summed {
            findings.settle("/lines", &[Omitted, Ambiguous], "lines_add_up");
        } else if adds_up {
            // An amount beside the rows, with no quantity or price, is then a discount or a charge.
            findings.settle("/lines", &[Ambiguous], "totals_add_up");
        }
        let shows_columns = self.lines.iter().any(Line::is_explained);
        for (at, line) in self.lines.iter().enumerate() {
            // Some extractors list the descriptions after all the figures. With no row missing, their order will do.
            if is_summed || adds_up {
                findings.settle(
                    format_args!("/lines/{at}/description"),
                    &[Ambiguous],
                    "rows_are_in_order",
                );
            }
            // One row that makes sense shows the columns, and a table holds its other rows to them.
            let has_factors = line.multiplies() || is_summed && shows_columns;
            if has_factors && !(self.lines.len() == 1 && line.looks_swapped()) {
                findings.settle(format_args!("/lines/{at}/quantity"), NO_LABEL, "line_multiplies");
                findings.settle(
                    format_args!("/lines/{at}/unit_price"),
                    NO_LABEL,
                    "line_multiplies",
                );
            }
            if has_factors || is_summed {
                findings.settle(format_args!("/lines/{at}/amount"), &[Ambiguous], "lines_add_up");
            } else if let Some(product) = line.product() {
                findings
                    .flag(
                        format_args!("/lines/{at}/amount"),
                        "wrong_amount",
                        "expected quantity times price",
                    )
                    .detail(format_args!("quantity times price is {product}"));
            }
        }
        if self.due.as_ref().is_some_and(|due| **due < *self.date) {
            findings.flag(
                "/due",
                "due_before_date",
                "expected a day that is not before the invoice's",
            );
        }
    }
}

/// The label is missing or unsure. Where another value has it, the flag is `Differs`.
const NO_LABEL: &[FlagCode] = &[NotStated, Ambiguous];
const ANY_LABEL: &[FlagCode] = &[NotStated, Ambiguous, OneOfSeveral, Differs];

impl Invoice {
    /// Whether a printed amount is the sum of the lines, so that none can be missing.
    fn check_sum(&self, sum: Decimal, findings: &mut Findings) -> bool {
        // Each line may have been rounded for print.
        let is_sum = |amount: Decimal| {
            is_near(amount, sum, CENT / Decimal::TWO * Decimal::from(self.lines.len()))
        };
        let Some(subtotal) = self.subtotal.as_deref() else {
            return self
                .net
                .as_deref()
                .into_iter()
                .chain([&*self.total])
                .any(|amount| is_sum(*amount));
        };
        if !is_sum(*subtotal) {
            findings
                .flag("/subtotal", "wrong_sum", "expected the sum of the lines")
                .detail(format_args!("the lines add up to {sum}"));
        }
        is_sum(*subtotal)
    }

    /// Whether the net amount and the tax make the total.
    fn check_totals(&self, sum: Decimal, findings: &mut Findings) -> bool {
        let (net, tax, total) =
            (self.net.as_deref().copied(), self.tax.as_deref().copied(), *self.total);
        let is_sum = |amount| is_near(amount, sum, CENT);
        let Some(net) = net.or(tax.filter(|tax| is_sum(total.saturating_sub(*tax))).map(|_| sum))
        else {
            return false;
        };
        let difference = total.saturating_sub(net);
        // Addition cannot tell the net amount from the tax, but their sizes can.
        let is_like_tax = difference.is_zero()
            || difference.is_sign_negative() == net.is_sign_negative()
                && difference.abs() < net.abs();
        if tax.is_some_and(|tax| !is_near(tax, difference, CENT / Decimal::TWO)) || !is_like_tax {
            findings
                .flag(
                    "/total",
                    "wrong_total",
                    "expected the net amount and a smaller tax to make the total",
                )
                .detail(format_args!("the total less the net amount is {difference}"));
            return false;
        }
        if is_sum(net) {
            findings.settle("/net", ANY_LABEL, "lines_add_up");
        }
        if tax.is_none() {
            // A page may print the tax of each rate, and not their sum.
            if !difference.is_zero() {
                findings.settle("/tax", &[Omitted], "tax_is_implied");
            }
            return false;
        }
        // Any amount and a zero add up.
        let codes = if difference.is_zero() { NO_LABEL } else { ANY_LABEL };
        findings.settle("/tax", codes, "totals_add_up");
        findings.settle("/net", codes, "totals_add_up");
        if self.net.is_none() {
            findings.settle("/net", &[Omitted], "totals_add_up");
        }
        // One rate's base and tax add up too. So a total needs its label if it may cover only some lines.
        if is_sum(net) || is_sum(total) || net.abs() > sum.abs() {
            findings.settle("/total", codes, "totals_add_up");
        } else if is_near(net, sum, sum.abs() / Decimal::from(5)) {
            findings.settle("/total", &[Ambiguous], "totals_add_up");
        }
        true
    }
}

impl Line {
    fn product(&self) -> Option<Decimal> {
        Some(self.quantity.as_deref()?.saturating_mul(*self.unit_price.as_deref()?))
    }

    /// The price may have been rounded for print.
    fn multiplies(&self) -> bool {
        let slack =
            self.quantity.as_deref().map_or(CENT, |it| (it.abs() * CENT).clamp(CENT, Decimal::ONE));
        self.product().is_some_and(|product| is_near(product.abs(), self.amount.abs(), slack))
    }

    /// Its amount is the product, perhaps with a discount, a charge or tax, or with a price for 100 or 1,000 pieces.
    fn is_explained(&self) -> bool {
        let share = self.product().and_then(|product| self.amount.checked_div(product));
        share.is_some_and(|share| {
            (Decimal::new(6, 1)..=Decimal::new(13, 1)).contains(&share)
                || [CENT, Decimal::new(1, 3)].contains(&share.round_dp(4))
        })
    }

    /// Multiplication cannot tell its factors apart. 160 pieces at 1.00 then need their labels.
    fn looks_swapped(&self) -> bool {
        self.quantity.as_deref().zip(self.unit_price.as_deref()).is_some_and(|(quantity, price)| {
            price.fract().is_zero()
                && quantity > price
                && (*price == Decimal::ONE || !quantity.fract().is_zero())
        })
    }
}

const CENT: Decimal = Decimal::from_parts(1, 0, 0, false, 2);

fn is_near(a: Decimal, b: Decimal, slack: Decimal) -> bool {
    a.saturating_sub(b).abs() <= slack
}

// The words of invoices in English, German, French, Spanish, Italian, Dutch and Portuguese, a line for
// each. A star lets a word end a compound. Of two phrases that overlap the longer counts, also across labels.

#[rustfmt::skip]
label!(pub Number: [
    "invoice", "invoice no", "inv no", "inv #", "bill no", "bill number", "credit note", "credit memo", "debit note", "document no", "document number", "receipt no", "receipt number", "receipt #",
    "*rechnung", "*rechnungsnummer", "*rechnungsnr", "rechnungs-nr", "rechnungs-nummer", "rechn.-nr", "re-nr", "rg-nr", "re.-nr", "rg.-nr", "*gutschrift", "gutschriftsnummer", "gutschriftnummer", "gutschrifts-nr", "*rechnungskorrektur", "belegnummer", "belegnr", "beleg-nr", "dokumentnummer", "dokumentennummer",
    "facture", "facture d'acompte", "facture rectificative", "avoir", "note de crédit", "numéro de document", "n° de document",
    "factura", "factura simplificada", "factura rectificativa", "nota de crédito", "nº documento", "número de documento",
    "fattura", "fattura elettronica", "nota di credito", "numero documento", "n. documento",
    "*factuur", "factuurnummer", "factuurnr", "creditnota", "notanummer", "documentnummer",
    "fatura", "fatura-recibo", "fatura simplificada", "nota fiscal", "número do documento",
], not [
    "original", "previous", "preceding", "related", "referenced", "refers to", "reference", "replaces", "corrects", "against",
    "*referenz", "bezieht sich", "ursprüngliche", "vorherige", "vorausgegangene", "bezug", "verwendungszweck", "zur rechnung", "zu rechnung", "originalrechnung", "ursprungsrechnung",
    "associée", "liée", "référence", "réfère", "antérieure", "précédente", "d'origine", "initiale", "sur facture", "sur la facture", "type de", "adresse de",
    "rectificada", "anterior", "referencia", "tipo de",
    "originale", "precedente", "collegata", "riferimento", "rif",
    "oorspronkelijke", "vorige", "referentie",
    "referência",
]);

#[rustfmt::skip]
label!(pub Issued: [
    "date", "invoice date", "date of invoice", "issue date", "date of issue", "issued", "billing date", "bill date", "document date", "invoice", "credit note",
    "datum", "*rechnungsdatum", "belegdatum", "ausstellungsdatum", "gutschriftsdatum", "dokumentdatum", "ausgestellt", "*rechnung", "*gutschrift", "*rechnungskorrektur",
    "date de facture", "date de la facture", "date de facturation", "date d'émission", "date du document", "émise le", "émis le", "facture", "avoir",
    "fecha", "fecha de factura", "fecha de la factura", "fecha de emisión", "fecha de expedición", "emitida", "factura",
    "data", "data fattura", "data di emissione", "data emissione", "data documento", "emessa", "fattura",
    "factuurdatum", "factuur datum", "datum factuur", "notadatum", "*factuur",
    "data de emissão", "data da fatura", "data do documento", "fatura",
], not [
    "due", "order", "delivery", "delivered", "ship", "shipping", "shipped", "service", "supply", "payment", "paid", "start", "end", "expiry", "contract", "value", "tax point", "taxable", "period", "original", "previous", "preceding", "related", "refers to", "according to", "replaces", "corrects", "purchase", "print", "printed", "birth", "arrival", "departure", "booking", "date of",
    "*bestellung", "*auftrag", "*lieferung", "lieferschein", "*leistung", "*vertrag", "*angebot", "*zeitraum", "*referenz", "fällig", "fälligkeit", "zahlbar", "bezug", "bezieht sich", "gemäß", "laut", "ursprüngliche", "vorherige", "vorausgegangene", "zur rechnung", "zu rechnung", "abrechnung",
    "date de", "date d'", "date du", "échéance", "limite", "début", "fin", "commande", "livraison", "période", "associée", "liée", "antérieure", "précédente", "d'origine", "sur facture", "référence", "réfère", "suivant", "selon",
    "fecha de", "fecha del", "vencimiento", "pedido", "entrega", "operación", "pago", "valor", "albarán", "rectificada", "anterior",
    "data di", "data del", "scadenza", "ordine", "consegna", "pagamento", "ddt", "precedente", "riferimento",
    "levering", "bestelling", "betaling", "periode", "oorspronkelijke",
    "data de", "data da", "data do", "vencimento", "encomenda", "carga",
]);

#[rustfmt::skip]
label!(pub Due: [
    "due", "due date", "pay by", "payable by", "payable until", "payable on", "pay before", "pay until", "paid by", "remit until", "remit by", "payment date", "payment deadline", "payment terms", "debited on", "collected on",
    "fällig", "*fälligkeit", "*fälligkeitsdatum", "zahlbar", "*zahlungsziel", "zahlungstermin", "zahlungsfrist", "zahlungsbedingung", "zahlungsbedingungen", "zahlung bis", "überweisen", "zahlen sie", "bezahlen", "begleichen", "ohne abzug", "netto bis", "bis zum", "bis spätestens", "spätestens", "abbuchung", "einzug am", "wird am", "werden am",
    "échéance", "echeance", "date d'échéance", "date limite de paiement", "date limite de règlement", "date de règlement", "date de paiement", "à payer avant", "à régler avant", "payable avant", "payable le", "au plus tard", "prélevé le", "prélèvement",
    "vencimiento", "fecha de vencimiento", "fecha límite de pago", "fecha de pago", "vence", "pagar antes",
    "scadenza", "scadenze", "data di scadenza", "pagare entro", "pagamento entro",
    "vervaldatum", "vervaldag", "betalen voor", "betalen vóór", "voldoen voor", "voldoen vóór", "betaaldatum", "uiterlijk",
    "vencimento", "data de vencimento", "data limite de pagamento", "pagar até", "pagamento até",
], not ["discount", "*skonto", "escompte", "descuento", "sconto", "korting", "desconto"]);

#[rustfmt::skip]
label!(pub Net: [
    "net", "net total", "total net", "net amount", "subtotal", "sub total", "total excl", "total excluding", "total without", "total before tax", "total ex", "taxable amount", "tax basis", "sum",
    "*netto", "nettobetrag", "nettosumme", "nettowert", "summe netto", "gesamt netto", "gesamtbetrag netto", "rechnungsbetrag netto", "rechnungssumme netto", "gesamtsumme netto", "rechnungssumme ohne", "summe ohne", "gesamtbetrag ohne", "zwischensumme", "warenwert", "steuerbasis", "bemessungsgrundlage",
    "ht", "h.t", "total ht", "total h.t", "hors taxe", "hors taxes", "total hors", "sous-total",
    "base imponible", "neto", "total neto", "total sin",
    "imponibile", "totale imponibile", "totale netto", "subtotale",
    "subtotaal", "exclusief", "totaal excl", "totaal exclusief",
    "total líquido", "total sem", "incidência", "base tributável",
], not ["net to pay", "net à payer", "netto a pagare", "days", "tage", "tagen"], several);

#[rustfmt::skip]
label!(pub Tax: [
    "tax", "taxes", "vat", "gst", "hst", "total tax", "tax total", "total vat", "vat total", "total gst",
    "ust", "mwst", "*umsatzsteuer", "mehrwertsteuer", "steuer", "steuern", "*steuerbetrag", "steuersumme", "summe ust", "summe mwst", "summe steuer",
    "tva", "t.v.a", "total tva", "total taxes",
    "iva", "i.v.a", "impuesto", "impuestos", "total iva", "total impuestos",
    "imposta", "imposte", "totale iva", "totale imposta",
    "btw", "totaal btw",
    "imposto", "impostos",
], not [
    "no", "number", "id", "reg", "registration", "rate", "code", "incl", "including", "excl", "excluding", "without", "before", "withheld", "invoice",
    "nr", "idnr", "identnr", "inkl", "exkl", "ohne", "steuersatz",
    "n°", "numéro", "intracommunautaire", "taux", "hors", "base",
    "incluido", "sin", "partita", "p.iva", "inclusa", "esclusa", "inclusief", "exclusief", "nummer", "incluído", "sem",
], several);

#[rustfmt::skip]
label!(pub Total: [
    "total", "grand total", "total with tax", "total incl", "total including", "gross", "amount due", "balance due", "payable", "to pay",
    "*brutto", "bruttobetrag", "bruttosumme", "gesamt", "gesamtbetrag", "gesamtsumme", "rechnungsbetrag", "rechnungssumme", "endbetrag", "endsumme", "zahlbetrag", "zu zahlen", "zu zahlender betrag", "gutschriftsbetrag",
    "ttc", "t.t.c", "à payer", "a payer", "à régler",
    "a pagar", "total con iva", "total iva incluido",
    "totale", "a pagare", "da pagare", "totale iva inclusa",
    "totaal", "totaalbedrag", "te betalen", "factuurbedrag", "te voldoen", "bedrag inclusief",
    "total com iva",
], not [
    "discount", "discounts", "paid", "quantity", "items", "weight", "lines", "charges", "allowances",
    "zuschläge", "abschläge", "rabatt", "skonto", "netto", "gewicht",
    "remise", "remises", "acompte", "descuento", "sconto", "korting", "desconto",
], several);

#[rustfmt::skip]
label!(pub Quantity: [
    "quantity", "qty", "hours", "units", "*menge", "anzahl", "anz", "stunden", "quantité", "qté", "qte", "cantidad", "cant", "uds",
    "quantità", "q.tà", "qtà", "aantal", "hoeveelheid", "quantidade", "qtd", "qtde", "quant",
], not ["base", "basis", "basismenge", "preisbasismenge"]);

#[rustfmt::skip]
label!(pub Price: [
    "price", "rate", "unit cost", "each", "*preis", "ep", "prix", "p.u", "pu", "tarif", "precio", "prezzo", "*prijs", "tarief",
    "preço", "unitario", "unitário", "unitaire",
], not ["total", "gesamtpreis", "gesamt", "totale", "totaal", "totaalprijs", "tax", "vat", "discount"]);
