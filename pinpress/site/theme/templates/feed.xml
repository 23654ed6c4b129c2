<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom" xml:lang="{{ site.language }}">
<id>{{ id }}</id>
<title type="text">{{ site.title }}</title>
{% if site.description %}
<subtitle type="text">{{ site.description }}</subtitle>
{% endif %}
<updated>{{ updated }}</updated>
<author><name>{{ site.author or site.title }}</name></author>
<link rel="self" type="application/atom+xml" href="{{ site.url }}feed.xml"/>
<link rel="alternate" type="text/html" href="{{ site.url or 'index.html' }}"/>
{% for entry in entries %}
{% set post = entry.post %}
<entry>
<id>{{ entry.id }}</id>
<title type="text">{{ post.title }}</title>
<link rel="alternate" type="text/html" href="{{ entry.link }}"/>
{% if post.date %}
<published>{{ post.date.isoformat() }}</published>
{% endif %}
<updated>{{ post.date.isoformat() if post.date else undated }}</updated>
{% if post.author %}
<author><name>{{ post.author }}</name></author>
{% endif %}
{% for tag in post.tags %}
<category term="{{ tag }}"/>
{% endfor %}
{% if post.summary %}
<summary type="text">{{ post.summary }}</summary>
{% endif %}
<content type="html">{{ entry.content }}</content>
</entry>
{% endfor %}
</feed>
