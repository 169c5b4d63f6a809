"""A draft key that is only partly marked: what its marks tell, and which rows to mark next."""
