//! Bugs that applications really have. The kit must name each one's place, and pass its sound twin.

mod actions;
mod bookings;
mod executors;
mod shapes;
mod stated;
