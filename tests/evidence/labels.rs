//! Which value a label's words belong to. Each case is a text, its right values and its wrong ones.

use anteroom::evidence::Labelled;
use anteroom::types::Date;
use anteroom::{Cited, Found, Sources};
use serde_json::json;

use crate::finding::*;

type Under<T, L> = Found<Option<Labelled<T, L>>>;

#[test]
fn a_total_in_its_line() {
    let cases = json!([
        ["Subtotal 8.00\nTax 1.00\nTotal 9.00\nCash 10.00", [9], [8, 1, 10, null]],
        ["Sub-Total: 8.00\nTOTAL: 9.00", [9], [8]],
        ["Sub Total 8.00 Tax 1.00 Total 9.00 Cash 10.00 Change 1.00", [9], [8, 1, 10]],
        ["Total ........ $9.00\nTotal tax ..... $1.00", [9], [1]],
        ["**Total:** $9.00\n**Paid:** $4.00", [9], [4]],
        ["| Subtotal | 8.00 |\n| **Total** | | **9.00** |", [9], [8]],
        ["Subtotal,8.00\nTotal,9.00\nPaid,4.00", [9], [8, 4]],
        ["\"Subtotal\",\"\",\"8.00\"\n\"Total\",\"\",\"9.00\"", [9], [8]],
        ["de-DE>Netto;8,00\nSumme;;9,52", [9.52], [8]],
        ["{\"subtotal\": 8.00, \"total\": 9.00, \"paid\": 4.00}", [9], [8, 4]],
        ["<tr><td>Total</td><td>9.00</td></tr><tr><td>Paid</td><td>4.00</td></tr>", [9], [4]],
        ["Total (3 items) 9.00", [9], [3]],
        ["Total (incl. 19% VAT): 11.90", [11.9], [19]],
        ["Total (incl. 1.90 VAT): 11.90", [11.9], [1.9]],
        ["Total incl. VAT 1.90: 11.90", [], [1.9]],
        ["Total 11.90 (VAT 1.90)", [11.9], [1.9]],
        ["Total excl. VAT 10.00\nTotal incl. VAT 11.90", [11.9], [10]],
        ["Total 10.00 excl. VAT\nAmount due 11.90", [11.9], [10]],
        ["fr-FR>Total HT 1 000,00 €\nTVA 200,00 €\nNet à payer : 1 200,00 €", [1200], [1000, 200]],
        ["it-IT>Imponibile € 100,00\nTotale documento € 122,00", [122], [100]],
        ["ru-RU>ИТОГО: 1 250,50 ₽\nСдача: 49,50 ₽", [1250.5], [49.5]],
        ["小计：80.00元\n合计：90.00元\n找零：10.00元", [90], [80, 10]],
        ["9.00  TOTAL\n10.00  CASH", [9], [10]],
        ["Total:        Cash: 10.00", [null], [10]],
        ["Total: ?.?? Cash: 10.00", [], [10]],
        ["Total Cash: 10.00 Change: 1.00", [], [1]],
        ["Tea 2.50 Total 9.00 Thank you", [9], [2.5]],
        ["Tax 1.00 Total 9.00 paid by card", [9], [1]],
        ["Total -9.00", [-9], [9]],
        ["Total 9.98\nRounding 0.02\nTotal 10.00", [], [9.98, 0.02]],
        ["Total 9.00\nAmount due 9.00", [9], []],
        ["Total 9.00\nPaid 4.00\nAmount due 5.00", [], [9, 4, 5]],
        ["Total 9.00    Page 1 of 2", [9], [1, 2]],
        ["Amount due by 15.01.2027: 9.00", [9], [15, 2027]],
        ["Subtotal 8.00", [null], [8]],
    ]);
    judge::<Under<f64, Total>>(cases);
    judge::<Under<Cents, Tax>>(json!([
        ["VAT 19% 1.90\nTotal incl. VAT 11.90", [190], [1900, 1190, null]],
        ["19% VAT: 1.90", [190], [1900]],
        ["de-DE>zzgl. 19 % MwSt. 1,90 €\nSumme 11,90 €", [190], [1190]],
        ["VAT 19% on 10.00    1.90", [], [1000]],
        ["VAT 19% of 10.00 = 1.90", [], [1000]],
        ["VAT (19% of 10.00): 1.90", [190], [1000]],
        ["Net 10.00 VAT 1.90 Gross 11.90", [190], [1000, 1190]],
        ["10.00 net 1.90 VAT 11.90 gross", [190], [1000, 1190]],
        ["VAT no. 123456789\nVAT 1.90", [190], []],
    ]));
}

#[test]
fn a_total_in_a_sentence() {
    judge::<Under<Cents, Total>>(json!([
        ["The total is $45, of which $5 is tax.", [4500], [500]],
        ["That makes $45 in total, with $5 for shipping.", [4500], [500]],
        ["Your total comes to $45 and the deposit to $10.", [4500], [1000]],
        ["I forget the total. The deposit was $10.", [null], [1000]],
        ["I do not know the total but the deposit was $10.", [null], [1000]],
        ["We paid $10 of the total.", [], [1000]],
        ["A deposit of $10 on a total of $45.", [4500], [1000]],
        ["The total for 3 nights is $45.", [4500], [300]],
        ["The total is $45. Sorry, the total is $54.", [], [4500, 5400]],
        ["The total is between $40 and $50.", [], [4000, 5000]],
        ["The total went from $40 to $50.", [], [4000]],
        ["The total is not $40.", [], [4000]],
        ["We checked and the total is\n$45.00 as agreed.", [4500], []],
    ]));
}

#[test]
fn a_value_under_its_heading() {
    judge::<Under<Cents, Total>>(json!([
        ["Total\n9.00\nCash\n10.00", [900], [1000, null]],
        ["Subtotal\n\n8.00\n\nTotal\n\n9.00\n\nCash\n\n10.00", [900], [800, 1000]],
        ["Total\nCash 10.00", [], [1000]],
        ["Total\nTax 1.00", [], [100]],
        ["Total\n10.00 Cash", [], [1000]],
        ["Subtotal\nTax\nTotal\n8.00\n1.00\n9.00", [], [800, 100]],
        ["Net    Tax    Total\n8.00   1.00   9.00", [900], [800, 100]],
        ["Net Tax Total\n8.00 1.00 9.00", [], [800, 100]],
        ["Net Total Paid\n8.00 9.00 4.00", [], [800, 400]],
        ["| Net | Total | Paid |\n|---|---|---|\n| 8.00 | 9.00 | 4.00 |", [900], [800, 400]],
        ["| Net | Total | Paid |\n|---|---|---|\n| 8.00 | | 4.00 |", [null], [800, 400]],
        ["day,net,total,paid\nMon,8.00,9.00,4.00", [], [800, 400]],
        ["Total\nEUR 9.00", [900], []],
        ["name,total,paid\n\"Ames, Jo\",9.00,4.00", [], [400]],
        ["net\ttotal\tpaid\n\t9.00\t4.00", [900], [400]],
        ["Item   Total\nTea    2.50\nCake   4.20\n\nTotal  6.70", [670], [250, 420]],
        ["Item   Total\nTea    2.50\nCake   4.20", [], [250, 420]],
        ["Item Qty Total\nTea 1 2.50\nCake 1 4.20\nTo pay 6.70", [], [250, 420]],
        ["## Total\n\n$9.00", [900], []],
    ]));
}

#[test]
fn a_count_belongs_to_its_noun() {
    judge::<Under<u32, Pages>>(json!([
        ["We have 8 branches.", [null], [8]],
        ["8 pages for 2,000 euros", [8], [2000, null]],
        ["Our 8 branches need 12 pages.", [12], [8]],
        ["Our 8 branches need pages.", [], [8]],
        ["We have 8 branches needing landing pages.", [], [8]],
        ["An 8-page site in 3 languages", [8], [3]],
        ["8 new pages and 3 forms", [8], [3]],
        ["8 pages 3 forms", [8], [3]],
        ["a site with four pages 3 forms", [4], [3]],
        ["forms 3 pages 8", [8], [3]],
        ["Forms: 3, pages: 8, languages: 2", [8], [3, 2]],
        ["Number of pages: 8", [8], []],
        ["Pages (max): 8", [8], []],
        ["8 pages .. make that 10 pages", [], [8, 10]],
        ["We need 8 pages.\n\nPS: make that 10 pages.", [], [8, 10]],
        ["8 pages. Yes, eight pages.", [8], []],
        ["8 to 10 pages", [], [8, 10, null]],
        ["8 or 10 pages", [], [8, 10]],
        ["not 8 pages but 10 pages", [10], [8]],
        ["We need pages for 3 shops.", [null], [3]],
        ["We need the pages in 3 weeks.", [null], [3]],
        ["Unsere 8 Filialen brauchen Seiten.", [], [8]],
        ["How many pages? 3 people asked.", [null], [3]],
        ["The budget is 2000. Pages can wait.", [null], [2000]],
        ["It costs $50 per page.", [null], [50]],
        ["I would like 8\npages, in 3 languages.", [8], [3]],
        ["We have 3 shops and would like some pages\n4 weeks from now.", [], [3, 4]],
        ["Wir brauchen acht Seiten für 3 Filialen.", [8], [3]],
        ["Bitte nur eine Seite.", [1], []],
        ["Pages\nA list follows.", [], [1]],
        ["Seiten\nEine Liste folgt.", [], [1]],
        ["Item | Qty | Pages\nT»een-US - B?", [], [1]],
        ["8 homepages", [null], [8]],
    ]));
    judge::<Under<u32, Guests>>(json!([
        ["A table for 4 people at 7 pm", [4], [7]],
        ["2 rooms, 5 guests, 3 nights", [5], [2, 3]],
        ["Rooms 2 Guests 5 Nights 3", [5], [2, 3]],
        ["Rooms 2 Guests 5 Breakfast included", [], [2]],
        ["Rooms  Guests  Nights\n2      5       3", [5], [2, 3]],
        ["csv>Name,Guests\nAmes,5", [5], []],
        ["Name,Guests\nAmes,5\nBell,7", [], [5, 7]],
    ]));
}

#[test]
fn a_date_belongs_to_its_words() {
    let texts = [
        "Invoice date: 2027-01-04\nDue date: 2027-02-03",
        "Invoice date 2027-01-04 Due date 2027-02-03",
        "Date: 4 January 2027     Due: 3 February 2027",
        "Invoice date    Due date\n2027-01-04      2027-02-03",
        "| Due date | Invoice date |\n|--|--|\n| 2027-02-03 | 2027-01-04 |",
        "Due date\n2027-02-03\nInvoice date\n2027-01-04",
        "Rechnungsdatum: 04.01.2027, zahlbar bis zum 03.02.2027",
        "Date : 04.01.2027\nÉchéance : 03.02.2027",
        "The invoice date is 4 January 2027, and it is due on 3 February 2027.",
        "Date: 2027-01-04\nAmount due: 9.00\nPlease pay by\n3 February 2027.",
    ];
    let cases = |right, wrong| texts.map(|text| json!([text, [right], [wrong, null]])).into();
    judge::<Under<Date, Due>>(cases("2027-02-03", "2027-01-04"));
    judge::<Under<Date, Issued>>(cases("2027-01-04", "2027-02-03"));
    judge::<Under<Date, Due>>(json!([
        ["Due date:            Delivered: 2027-01-04", [null], ["2027-01-04"]],
        ["Due date: Delivered: 2027-01-04", [null], ["2027-01-04"]],
        ["Due: on receipt Delivered 2027-01-04", [], ["2027-01-04"]],
        ["Due date:\nDelivered: 2027-01-04", [null], ["2027-01-04"]],
        ["Amount due 9.00 Printed 2027-01-04", [null], ["2027-01-04"]],
        ["Sent 2027-01-04 due on receipt", [], ["2027-01-04"]],
        ["Due 03/04/2027", [], ["2027-03-04", "2027-04-03", null]],
        ["Sent:\nDue:\n2027-01-04\n2027-02-03", [], ["2027-01-04", null]],
    ]));
}

#[test]
fn a_text_belongs_to_its_words() {
    let texts = [
        "Invoice no.: A-17\nCustomer no.: C-9",
        "Invoice #A-17 for customer #C-9",
        "Customer C-9 Invoice A-17",
        "INVOICE\n\nInvoice number: A-17\nInvoice date: 2027-01-04\nCustomer: C-9",
        "Invoice no.   Customer\nA-17          C-9",
        "| Customer | Invoice # |\n|---|---|\n| C-9 | A-17 |",
        "Rechnungs-Nr.: A-17   Kunden-Nr.: C-9",
        "Facture n° A-17 du 04.01.2027, client C-9",
        "**Invoice no.** A-17\n**Customer** C-9",
        "Invoice A-17\nCustomer C-9\nInvoice total: 9.00\nPlease pay this invoice in 30 days.",
        "{\"invoice\": \"A-17\", \"customer\": \"C-9\"}",
        "Invoice no.\nA-17\nCustomer no.\nC-9",
    ];
    let wrong = json!(["C-9", "A-1", "17", "2027-01-04", "no", "", null]);
    judge::<Under<String, Number>>(texts.map(|text| json!([text, ["A-17"], wrong])).into());
    judge::<Under<String, Number>>(json!([
        ["Invoice A-17 replaces invoice A-16.", [], ["A-17", "A-16"]],
        ["Invoice no.:      Customer: C-9", [null], ["C-9", "Customer"]],
        ["Invoice\nCustomer C-9", [], ["C-9"]],
        ["Customer C-9 Invoice", [], ["C-9"]],
        ["Invoice no.: 2027 0042", ["2027 0042"], ["0042", "2027"]],
        ["Invoice no.: RE 42", ["RE 42"], ["42", "RE"]],
    ]));
    judge::<Under<String, Customer>>(json!([
        ["Bill to: Ames & Bell Ltd\nShip to: Cole Inc", ["Ames & Bell Ltd"], ["Cole Inc", null]],
        ["Bill to:\nAmes Ltd\nShip to:\nCole Inc", ["Ames Ltd"], ["Cole Inc", null]],
        ["Bill to:      Ship to:\nAmes Ltd      Cole Inc", ["Ames Ltd"], ["Cole Inc", "Ship to"]],
    ]));
}

#[test]
fn columns_that_one_space_or_an_undeclared_comma_parts_are_not_guessed() {
    let dates = [
        "Invoice date Due date\n2027-01-04 2027-02-03",
        "Invoice no. Invoice date Due date\nA-17 2027-01-04 2027-02-03",
        "Invoice date Due date Customer\n4 Jan 2027 3 Feb 2027 C-9",
        "invoice_date,due_date\n2027-01-04,2027-02-03",
    ];
    judge::<Under<Date, Due>>(dates.map(|text| json!([text, [], ["2027-01-04", null]])).into());
    let numbers = [
        "Invoice no. Customer no.\nA-17 C-9",
        "Date Invoice no. Customer\n2027-01-04 A-17 C-9",
        "Customer Invoice\nC-9 A-17",
        "Customer,Invoice\nC-9,A-17",
        "customer,invoice,total\nC-9,A-17,9.00",
    ];
    let wrong = json!(["C-9", "2027-01-04"]);
    judge::<Under<String, Number>>(numbers.map(|text| json!([text, [], wrong])).into());
}

#[test]
fn a_flag_says_what_stands_under_the_label() {
    let flag = |text, value| flags::<Under<u32, Pages>>(text, value).concat();
    assert_eq!(
        flag("8 shops, 12 Pages", json!(8)),
        r#"/v differs: the source states 12 as "Pages""#
    );
    assert_eq!(
        flag("8 shops", json!(8)),
        r#"/v not_stated: no source states this value as "page"; it stands beside "shops""#
    );
    assert_eq!(flag("12 pages", json!(null)), r#"/v omitted: the source states 12 as "pages""#);
    assert_eq!(
        flag("8 pages. No, 10 pages.", json!(8)),
        r#"/v one_of_several: the source also states 10 as "pages""#
    );
}

#[test]
fn several_allows_other_values_under_the_label() {
    struct AnyPages;
    impl anteroom::evidence::Label for AnyPages {
        const WORDS: &[&str] = &["pages"];
        const SEVERAL: bool = true;
    }
    judge::<Under<u32, AnyPages>>(json!([["8 pages, 3 forms, 10 pages", [8, 10], [3, null]]]));
}

#[test]
fn a_rival_counts_in_every_source() {
    let sources = || Sources::new().user("new", "8 pages").record("old", "5 pages, 3 forms");
    let is_flagged = |value| !check::<Under<u32, Pages>>(sources(), value).flags().is_empty();
    assert_eq!([json!(8), json!(5), json!(3), json!(null)].map(is_flagged), [true; 4]);
}

#[test]
fn a_cited_value_is_held_to_its_label_and_its_quote() {
    let cited = |value, quote| json!({"value": value, "source_id": "s", "quote": quote});
    let (eight, three) = (|quote| cited(json!(8), quote), |quote| cited(json!(3), quote));
    let absent = |quote| cited(json!(null), quote);
    judge::<Cited<Option<Labelled<u32, Pages>>>>(json!([
        ["8 pages for 3 shops", [eight("8 pages for 3 shops"), eight("8")], [three("3 shops")]],
        ["8 shops, 8 pages", [eight("8 pages")], [eight("8 shops"), absent("8 shops")]],
        ["8 pages. Make that 10 pages.", [], [eight("8 pages")]],
        ["3 shops", [absent("3 shops")], [three("3 shops")]],
    ]));
}

#[test]
fn a_figure_inside_a_name_does_not_take_it() {
    judge::<Under<Cents, Total>>(json!([
        ["Total for 2 nights: £180.00", [18000], [200]],
        ["Total including £7.50 postage: £45.00", [], [750]],
        ["Total with $5 shipping      $45", [], [500]],
        ["Your total after the $10 discount comes to $35.", [], [1000]],
        ["de-DE>Summe inkl. 19,00 € Porto: 119,00 €", [], [1900]],
        ["Total 45.00 Cash: 50.00", [4500], [5000]],
    ]));
}

#[test]
fn a_day_that_needs_the_sources_date_is_no_null() {
    judge::<Option<Labelled<anteroom::types::Date, Due>>>(json!([
        ["Due in 60 days", [], [null]],
        ["Due date: tomorrow", [], [null]],
        ["We ship tomorrow. No due date was set.", [null], []],
    ]));
}
