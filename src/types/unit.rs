//! The units of a [`Measure`](super::Measure).

/// One of the types in this module.
pub trait Unit: sealed::Unit {}

pub(crate) mod sealed {
    pub trait Unit {
        /// In the table of units.
        const ID: &str;
        /// What follows a number.
        const SYMBOL: &str;
        /// What the schema tells the model.
        const TITLE: &str;
    }
}

macro_rules! units {
    ($($name:ident $id:literal $symbol:literal $title:literal;)*) => {
        $(
            #[doc = concat!($title, ".")]
            #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
            pub enum $name {}

            impl Unit for $name {}

            impl sealed::Unit for $name {
                const ID: &str = $id;
                const SYMBOL: &str = $symbol;
                const TITLE: &str = $title;
            }
        )*

        #[test]
        fn each_unit_has_a_size() {
            $(assert!(crate::text::Size::of($id).is_some(), $id);)*
        }
    };
}

units! {
    Fraction "whole" "" "As a fraction of 1: 15% is 0.15";
    Percent "percent" "%" "In percent: 15% is 15";

    Milliseconds "millisecond" " ms" "In milliseconds";
    Seconds "second" " s" "In seconds";
    Minutes "minute" " min" "In minutes";
    Hours "hour" " h" "In hours";
    Days "day" " d" "In days of 24 hours";
    Weeks "week" " wk" "In weeks";

    Millimetres "millimeter" " mm" "In millimetres";
    Centimetres "centimeter" " cm" "In centimetres";
    Metres "meter" " m" "In metres";
    Kilometres "kilometer" " km" "In kilometres";
    Inches "inch" " in" "In inches";
    Feet "foot" " ft" "In feet";
    Miles "mile" " mi" "In miles";

    Micrograms "microgram" " µg" "In micrograms";
    Milligrams "milligram" " mg" "In milligrams";
    Grams "gram" " g" "In grams";
    Kilograms "kilogram" " kg" "In kilograms";
    Tonnes "tonne" " t" "In metric tonnes";
    Ounces "ounce" " oz" "In ounces, 16 to the pound";
    Pounds "pound" " lb" "In pounds of weight";

    Millilitres "milliliter" " ml" "In millilitres";
    Litres "liter" " l" "In litres";
    CubicMetres "cubic-meter" " m³" "In cubic metres";

    Bits "bit" " bit" "In bits";
    Bytes "byte" " B" "In bytes: 1 kB is 1000, and 1 KiB is 1024";
    Kilobytes "kilobyte" " kB" "In kilobytes of 1000 bytes";
    Megabytes "megabyte" " MB" "In megabytes of 1000 kB";
    Gigabytes "gigabyte" " GB" "In gigabytes of 1000 MB";
    Mebibytes "mebibyte" " MiB" "In mebibytes of 1024 KiB";
    Gibibytes "gibibyte" " GiB" "In gibibytes of 1024 MiB";
}
