mod bodies;
mod dialects;
mod samples;
mod streams;
mod turns;
