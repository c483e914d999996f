//! zpoly: exact integer sets and relations.
