<?xml version="1.0" encoding="utf-8"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
{% for link, date in urls %}
<url><loc>{{ link }}</loc>{% if date %}<lastmod>{{ date.isoformat()[:10] }}</lastmod>{% endif %}</url>
{% endfor %}
</urlset>
