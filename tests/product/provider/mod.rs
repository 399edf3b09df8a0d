mod bodies;
mod dialects;
