mod interpreter;
mod random;
mod shapes;
