"""Pictures of a comparison of methods. Partial results leave gaps for what is to come."""
