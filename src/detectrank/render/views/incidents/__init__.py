"""What results say of incidents, delays and false alarms per day."""
