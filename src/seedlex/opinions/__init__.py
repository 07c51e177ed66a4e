"""What texts say of things and people: aspects and complaints, and emotions."""
