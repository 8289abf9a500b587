site_name: Runbooks
site_url: !ENV SITE_URL
theme:
  name: material
  font: false
  features: [navigation.instant, navigation.footer]
  palette:
    - scheme: default
      toggle: { icon: material/weather-night, name: Switch to dark mode }
    - scheme: slate
      toggle: { icon: material/weather-sunny, name: Switch to light mode }
extra_javascript:
  - assets/plansift-embed.js
