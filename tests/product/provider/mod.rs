mod bodies;
mod dialects;
mod mcp;
mod patterns;
mod samples;
mod streams;
mod turns;
