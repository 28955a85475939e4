<?xml version="1.0" encoding="utf-8"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
{% for page in pages %}
<url><loc>{{ url }}{{ page | urlencode }}</loc></url>
{% endfor %}
</urlset>
