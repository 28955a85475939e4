<?xml version="1.0" encoding="utf-8"?>
{% set days = events | map(attribute="change.date") | list or site.observations | map(attribute="date") | list %}
<feed xmlns="http://www.w3.org/2005/Atom">
  <title>tfrepro: changed verdicts</title>
  <id>{{ url | urn }}</id>
  <author><name>tfrepro</name></author>
  <updated>{{ days | max if days else "1970-01-01" }}T00:00:00Z</updated>
  <link rel="self" href="{{ url }}feed.xml"/>
  <link href="{{ url }}changes.html"/>
  {% for event in events %}
  <entry>
    <title>{{ event.headline }}</title>
    <id>{{ [url, event.subject, event.index, event.change.date] | join(" ") | urn }}</id>
    <updated>{{ event.change.date }}T00:00:00Z</updated>
    <link href="{{ url }}failures/{{ event.cell.repro | urlencode }}.html"/>
    <summary>{{ repros[event.cell.repro].title }}. It changed {{ event.circumstance }}.</summary>
  </entry>
  {% endfor %}
</feed>
