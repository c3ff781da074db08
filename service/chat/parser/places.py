"""What people call their time zone, where tzdata and Babel have no such name."""

PLACES = {
    "UTC": "utc, zulu",
    "Europe/Berlin": "CET, CEST, MEZ, MESZ, Central European, Hamburg, München, Munich, Köln, Cologne, "
    "Frankfurt, Frankfurt am Main, Stuttgart, Düsseldorf, Leipzig, Dortmund, Essen, Bremen, Dresden, "
    "Hannover, Nürnberg, Nuremberg, Bonn, Münster, Karlsruhe, Freiburg, Kiel, Flensburg",
    "Europe/Copenhagen": "Kbh, CPH, Aarhus, Århus, Odense, Ålborg, Esbjerg, Randers, Kolding, Roskilde",
    "Europe/London": "GMT, BST, UK, Britain, Great Britain, England, Scotland, Wales, Manchester, "
    "Birmingham, Liverpool, Leeds, Bristol, Edinburgh, Glasgow, Cardiff, Belfast, Oxford",
    "Europe/Athens": "EET, EEST, Eastern European, Thessaloniki",
    "Europe/Lisbon": "WET, WEST, Portugal, Lisboa, Porto",
    "Europe/Madrid": "Spain, Spanien, Barcelona, Valencia, Seville, Sevilla, Málaga, Mallorca",
    "Europe/Paris": "Lyon, Marseille, Toulouse, Bordeaux",
    "Europe/Rome": "Roma, Milan, Milano, Mailand, Naples, Turin, Florence, Venice",
    "Europe/Amsterdam": "Holland, Rotterdam, The Hague, Utrecht",
    "Europe/Zurich": "Geneva, Genf, Basel, Bern",
    "Europe/Vienna": "Graz, Linz, Salzburg, Innsbruck",
    "Europe/Stockholm": "Göteborg, Gothenburg, Malmö",
    "Europe/Oslo": "Bergen, Trondheim",
    "Europe/Warsaw": "Warszawa, Kraków, Wrocław, Gdańsk",
    "Europe/Kyiv": "Ukraine, Kiev, Lviv, Kharkiv, Odesa",
    "Europe/Istanbul": "Turkey, Ankara, Izmir",
    "Europe/Moscow": "MSK, St Petersburg, Saint Petersburg",
    "America/New_York": "ET, EST, EDT, Eastern, NYC, NY, New York City, Boston, Philadelphia, Washington DC, "
    "DC, Washington, Atlanta, Miami, Orlando, Charlotte, Pittsburgh, Baltimore",
    "America/Chicago": "CT, CST, CDT, Central, Texas, Houston, Dallas, Austin, San Antonio, Minneapolis, "
    "New Orleans, Nashville, St Louis, Kansas City",
    "America/Denver": "MT, MST, MDT, Mountain, Colorado, Salt Lake City, Albuquerque",
    "America/Phoenix": "Arizona, Tucson",
    "America/Los_Angeles": "PT, PST, PDT, Pacific, LA, SF, California, San Francisco, San Diego, San Jose, "
    "Sacramento, Seattle, Portland, Las Vegas, Washington",
    "America/Anchorage": "AKST, AKDT, Alaska",
    "Pacific/Honolulu": "HST, Hawaii",
    "America/Halifax": "AST, ADT, Atlantic",
    "America/Toronto": "Canada, Ontario, Ottawa, Montreal, Quebec",
    "America/Vancouver": "Canada, British Columbia",
    "America/Edmonton": "Canada, Alberta, Calgary",
    "America/Mexico_City": "CDMX, Guadalajara",
    "America/Costa_Rica": "San Jose",
    "America/Sao_Paulo": "BRT, Rio, Rio de Janeiro, Brasília, Belo Horizonte",
    "America/Santiago": "Chile",
    "America/Guayaquil": "Ecuador, Quito",
    "Africa/Johannesburg": "SAST, Cape Town, Kapstadt, Durban, Pretoria",
    "Africa/Lagos": "WAT, Abuja",
    "Asia/Jerusalem": "IST, Tel Aviv",
    "Europe/Dublin": "IST, Cork",
    "Asia/Dubai": "UAE, Abu Dhabi",
    "Asia/Karachi": "PKT, Lahore, Islamabad",
    "Asia/Kolkata": "IST, Mumbai, Bombay, Delhi, New Delhi, Bangalore, Bengaluru, Chennai, Hyderabad, Pune",
    "Asia/Shanghai": "China, Kina, Beijing, Peking, Shenzhen, Guangzhou, Chengdu, Wuhan",
    "Asia/Ho_Chi_Minh": "Hanoi, Saigon",
    "Asia/Makassar": "Bali",
    "Asia/Singapore": "SGT",
    "Asia/Hong_Kong": "HKT",
    "Asia/Tokyo": "JST, Osaka, Kyoto, Yokohama",
    "Asia/Seoul": "KST, Korea, Busan",
    "Australia/Sydney": "AET, AEST, AEDT, Canberra",
    "Australia/Adelaide": "ACST, ACDT",
    "Australia/Perth": "AWST",
    "Pacific/Auckland": "NZ, NZST, NZDT, New Zealand, Neuseeland, Wellington, Christchurch",
}
"""A name under several zones is ambiguous. An abbreviation means the place, with its summer time."""

# Roughly by how many people keep the zone's clock all year, so Berlin stands for all of central Europe.
# London comes before Lagos, or a Briton who chose in summer would be an hour off all winter.
_BY_POPULATION = """
    Asia/Shanghai Asia/Kolkata Europe/Berlin America/New_York Europe/London Asia/Jakarta Asia/Karachi
    Asia/Tokyo Europe/Moscow America/Sao_Paulo Asia/Dhaka America/Chicago Africa/Cairo America/Mexico_City
    America/Los_Angeles Asia/Tehran Asia/Yangon America/Caracas Asia/Kabul Asia/Dubai Asia/Kathmandu
    America/Denver Australia/Sydney Africa/Abidjan Australia/Brisbane Pacific/Auckland Australia/Perth
    Australia/Adelaide Pacific/Honolulu Pacific/Fiji America/Anchorage Pacific/Guadalcanal
    Atlantic/Cape_Verde America/St_Johns Australia/Darwin Pacific/Tongatapu Pacific/Pago_Pago America/Nuuk
    Pacific/Marquesas Pacific/Kiritimati America/Noronha Pacific/Gambier Pacific/Chatham
"""
BY_POPULATION = tuple(_BY_POPULATION.split())
"""Zones that between them keep every inhabited whole-hour offset in every season, and the common others."""
