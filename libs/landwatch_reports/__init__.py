"""Evidence pictures, HTML reports and GIS exports."""
